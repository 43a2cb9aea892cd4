"""How often the marking queue's suggestion is the mark that a person then gave.

python -m benchmarks.suggestions FILE

FILE is a CSV of marked short answers, with the columns question, answer and met (1 or 0). Each
question's answers are marked in random order, and each suggestion knows only the marks before it.
"""

import argparse
import csv
import re
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

from grader.review.suggestions import Precedents

_ORDERS = 10


def agreement(questions: list[list[tuple[str, bool]]]) -> dict[str, float]:
    right, rng = Counter[str](), Random(1)
    for answers in questions * _ORDERS:
        precedents, met = Precedents(), 0
        commonest = 2 * sum(is_met for _, is_met in answers) > len(answers)
        for seen, (text, is_met) in enumerate(rng.sample(answers, len(answers))):
            words = tuple(re.findall(r"\w+", text.casefold()))
            right["The nearest answers"] += (precedents.suggest(words) or [False])[0] == is_met
            right["The commonest mark so far"] += (2 * met > seen) == is_met
            right["The commonest mark, known in advance"] += commonest == is_met
            precedents.add(words, [is_met])
            met += is_met
    return {rule: count / _ORDERS / sum(map(len, questions)) for rule, count in right.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    questions = defaultdict(list)
    with parser.parse_args().file.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            questions[row["question"]].append((row["answer"], row["met"] == "1"))
    print(f"{sum(map(len, questions.values())):,} answers to {len(questions)} questions")
    for rule, share in agreement(list(questions.values())).items():
        print(f"{rule}: {share:.1%}")


if __name__ == "__main__":
    main()
