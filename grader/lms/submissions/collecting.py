"""From a file's records to submissions: each response goes to its part, or the file is refused."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from grader.assignment.students import normalise_id
from grader.assignment.submission import Submission
from grader.errors import GraderError
from grader.files.tables import quoted
from grader.lms.labels import IGNORE, Labels, chosen_letters
from grader.lms.submissions.records import Record


@dataclass(slots=True)
class _Draft:
    record: Record
    answers: dict[int, str] = field(default_factory=dict)
    """By position, for the parts that this attempt was asked."""
    codes: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _File:
    name: str
    drafts: list[_Draft]
    strays: dict[str, None]
    """Headings with something under them that match no part."""
    set_aside: list[_Draft]

    @cached_property
    def asked(self) -> set[int]:
        return {position for draft in self.drafts for position in draft.answers}


class Collector:
    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        self.notes: list[str] = []
        self._files: list[_File] = []

    def add(self, file_name: str, records: Iterable[Record]) -> None:
        file = _File(file_name, [], {}, [])
        for record in sorted(records, key=lambda record: record.attempt):
            if record.set_aside:
                file.set_aside.append(_Draft(record))
            else:
                file.drafts.extend(self._attempts(record, file.strays))
        if file.drafts and not file.asked:
            raise self._refusal(file, self._missing([file]))
        self._files.append(file)

    def submissions(self) -> list[list[Submission]]:
        """For each file."""
        missing = self._missing(self._files)
        for file in self._files:
            if any(len(draft.answers) < len(file.asked) for draft in file.drafts):
                self._complete(file.drafts)
            if file.strays and (lacking := missing or self._gaps(file)):
                raise self._refusal(file, lacking)
            if file.strays:
                self.notes.append(
                    f"{file.name}: left out, matching no part: {quoted(file.strays)}."
                )
            elif file.drafts and missing:
                self.notes.append(
                    f"{file.name} has nothing for {missing}. Earlier answers there stand, and the "
                    "rest are marked as blank."
                )
        return [[self._submission(f, d) for d in f.drafts + f.set_aside] for f in self._files]

    def _submission(self, file: _File, draft: _Draft) -> Submission:
        record, positions = draft.record, range(len(self.labels.boxes))
        # A table of a row an answer may leave out the blank ones.
        asked = file.asked if record.repeats else draft.answers.keys()
        return Submission(
            record.identifiers,
            tuple([draft.answers.get(position, "") for position in positions]),
            record.source,
            record.name,
            record.submitted,
            draft.codes,
            record.set_aside,
            tuple(at for at in positions if at not in asked) if len(asked) < len(positions) else (),
            bool(file.strays),
        )

    def _attempts(self, record: Record, strays: dict[str, None]) -> Iterator[_Draft]:
        boxes, question_of = self.labels.boxes, self.labels.question
        drafts = [_Draft(record)]
        for label, typed in record.responses:
            question = question_of(label)
            if question is None or len(question.positions) != 1:
                if typed:
                    strays[label] = None
                continue
            if (position := question.positions[0]) is None:
                continue
            for draft in drafts:
                if position not in draft.answers:
                    break
            else:
                if not record.repeats:
                    raise GraderError(
                        f"{record.source} has two columns for {boxes[position].column}; the second "
                        f"is {quoted([label])}. Delete or rename one."
                    )
                drafts.append(draft := _Draft(record))
            is_choosable = question.variant_code and not boxes[position].is_written
            draft.answers[position] = chosen_letters(typed) if is_choosable else typed
            if code := question.variant_code or record.variant_code:
                problem = boxes[position].problem
                if draft.codes.setdefault(problem, code) != code:
                    raise GraderError(
                        f"{record.source} mixes the variants {draft.codes[problem]} and {code} of "
                        f"{problem!r}. A quiz must ask all parts of a problem on one variant."
                    )
        return iter(drafts)

    def _complete(self, everyone: list[_Draft]) -> None:
        """Where an attempt was not asked a part, as with a question for each problem, borrow it."""
        students: dict[tuple[str, ...], list[_Draft]] = {}
        for draft in everyone:
            if identifiers := tuple(map(normalise_id, draft.record.identifiers)):
                students.setdefault(identifiers, []).append(draft)
        for drafts in students.values():
            for order in (drafts, drafts[::-1]):
                for lender, draft in itertools.pairwise(order):
                    self._borrow(draft, lender)

    def _borrow(self, draft: _Draft, lender: _Draft) -> None:
        boxes = self.labels.boxes
        begun = {boxes[position].problem for position in draft.answers}
        for position in lender.answers.keys() - draft.answers.keys():
            problem = boxes[position].problem
            code = lender.codes.get(problem)
            if problem not in begun and code:
                draft.codes[problem] = code
            if draft.codes.get(problem) == code:
                draft.answers[position] = lender.answers[position]

    def _missing(self, files: list[_File]) -> str:
        asked = set().union(*(file.asked for file in files))
        return quoted(box.column for at, box in enumerate(self.labels.boxes) if at not in asked)

    def _gaps(self, file: _File) -> str:
        """The parts that it lacks of the problems that it has."""
        boxes = list(enumerate(self.labels.boxes))
        begun = {box.problem for at, box in boxes if at in file.asked}
        return quoted(b.column for at, b in boxes if b.problem in begun and at not in file.asked)

    def _refusal(self, file: _File, missing: str) -> GraderError:
        unmatched = f", and these match no part: {quoted(file.strays)}" if file.strays else ""
        return GraderError(
            f"{file.name} has no column for {missing}{unmatched}. If the file is from "
            f"another assignment than {self.labels.assignment_id!r}, give that one's --config. "
            "Otherwise say in the config which heading is which part, as in\n"
            f'  columns:\n    "The heading": {self.labels.boxes[0].column}\n'
            f'    "A heading with no answers": {IGNORE}'
        )
