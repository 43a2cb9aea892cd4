"""Checks the roster, and the config against what has been handed out. Nothing is kept."""

from collections.abc import Iterator
from dataclasses import replace

from grader.assignment.model import Assignment
from grader.assignment.revision import DataForm, changed_statements
from grader.errors import GraderError
from grader.generation.candidates import faults
from grader.gradebook.work import present_data
from grader.jobs.issue import changed_recipes, check_seed
from grader.jobs.offering import Offering, offer, stored_assignment
from grader.jobs.opening import has_record, opened
from grader.jobs.samples import is_real_class, seed_warnings
from grader.lms.roster import read_roster
from grader.record.database import writing


def check_files(assignment: Assignment, warnings: list[str], errors: list[str]) -> None:
    try:
        roster = read_roster(assignment.roster_path)
        is_real = is_real_class(roster.students)
        if not has_record(assignment):
            warnings += roster.notes + (
                seed_warnings(assignment, is_in_use=False) if is_real else []
            )
            return
        with opened([assignment]) as home, writing(keep=False):
            offering = offer(assignment, home, stored_assignment(assignment, home, may_start=True))
            warnings += [*offering.notes, *_against_issued(offering)]
            warnings += check_seed(assignment, offering.pk) if is_real else []
    except GraderError as error:
        (errors if assignment.roster_path.exists() else warnings).append(str(error))


def _against_issued(offering: Offering) -> Iterator[str]:
    assignment, register = offering.assignment, offering.register
    if changes := list(changed_recipes(assignment, register)):
        yield from (f"{change} Work is marked against the data as issued." for change in changes)
        return
    works, latest = offering.works(), list(register.revisions.values())[-1:]
    for problem in assignment.problems:
        for handed in filter(None, (revision.problems.get(problem.id) for revision in latest)):
            if stated := changed_statements(problem, handed):
                yield (
                    f"In the handouts of problem '{problem.id}', {'; '.join(stated)}. Work on "
                    "those is marked as they stated it."
                )
        form = DataForm.of(problem.recipe.record())
        holders = [
            w for w in works if [v.form for v in w.variants.get(problem.id, ())][-1:] == [form]
        ]
        if holders:
            issued = present_data(replace(assignment, problems=(problem,)), holders)[problem.id]
            yield from (
                f"In {has_it.sum()} of the variants already issued for problem '{problem.id}', "
                f"{reason}"
                for reason, has_it in faults(problem, issued).items()
                if has_it.any()
            )
