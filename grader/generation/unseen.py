"""The mistakes that an assignment's data cannot show."""

from collections.abc import Iterator

from grader.assignment.model import Assignment
from grader.generation.screen import screen_for


def unseen_mistakes(assignment: Assignment) -> Iterator[str]:
    for problem in assignment.problems:
        mistakes = problem.graph.mistakes
        if unseen := screen_for(problem.as_numbers).unseen:
            listed = "; ".join(
                f"{mistakes[name].title} (on {share:.0%} of variants)"
                for name, share in unseen.items()
            )
            yield (
                f"In problem '{problem.id}', some slips change the answers no more than honest "
                f"rounding does, so they can go unseen and keep their marks: {listed}. Nothing "
                "needs changing. To catch more, ask for the step itself or use a smaller n."
            )
