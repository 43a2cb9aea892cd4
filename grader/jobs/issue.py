"""Gives students, or a pool, variants that are then kept. Call these while `writing`."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from grader.assignment.model import Assignment, Problem
from grader.assignment.revision import Revision, handout_of
from grader.errors import GraderError
from grader.generation.draw import draw_variants
from grader.generation.variants import Issued, Variants
from grader.gradebook.variants import Variant, batch_of
from grader.jobs.samples import is_real_class, seed_warnings
from grader.record import loading, storing
from grader.record.members import Member, members_of
from grader.record.models import course
from grader.record.register import Register, hand_out, register_of

type Holders = Mapping[int | str, str]
"""By enrolment, or by a pool's code, the key from which new data are seeded."""


def issue_to_class(
    assignment: Assignment,
    pk: int,
    members: Sequence[Member],
    *,
    reissue_changed: bool = False,
    reissue: Collection[Member] = (),
) -> list[str]:
    """Only those without data get any, unless they are named. Returns warnings.

    `reissue_changed` replaces the data of problems whose recipe has changed.
    """
    is_real = is_real_class(member.student for member in members)
    warnings = check_seed(assignment, pk) if is_real else []
    revision = hand_out_today(assignment, pk, reissue_changed=reissue_changed)
    # Whoever gets their first data now has seen no earlier handout.
    newcomers = course.Enrolment.objects.filter(assignment=pk, variant=None)
    newcomers.update(first_revision=revision.number)
    holders: Holders = {
        # Merged people keep data each, so that the merge can be undone.
        enrolment: member.student.key + f" {at}" * bool(at)
        for member in members
        for at, (enrolment, _) in enumerate(member.enrolments)
    }
    again = {enrolment for member in reissue for enrolment, _ in member.enrolments}
    for problem in assignment.problems:
        _fill(pk, problem, holders, again)
    return warnings


def issue_pool(assignment: Assignment, pk: int, codes: Mapping[str, Sequence[str]]) -> Issued:
    """The variants with these codes, by problem id."""
    for problem in assignment.problems:
        _fill(pk, problem, {code: code for code in codes[problem.id]}, ())
    pool = {(name, own[-1].seeded_as): own[-1] for name, own in loading.pool_of(register_of(pk))}
    return {name: batch_of([pool[name, code] for code in own], own) for name, own in codes.items()}


def check_seed(assignment: Assignment, pk: int) -> list[str]:
    if not seed_warnings(assignment, is_in_use=True):
        return []
    given = set(
        course.Variant.objects.filter(draw__assignment=pk).values_list("enrolment", flat=True)
    )
    holders = (m.student for m in members_of(register_of(pk)) if m.enrolment in given)
    had_it = any(d.form.seed == assignment.config.seed for d in register_of(pk).draws.values())
    return seed_warnings(assignment, is_in_use=had_it and (None in given or is_real_class(holders)))


def hand_out_today(assignment: Assignment, pk: int, *, reissue_changed: bool = False) -> Revision:
    if not reissue_changed:
        register = register_of(pk)
        _refuse_renamed(assignment, register)
        for change in changed_recipes(assignment, register):
            raise GraderError(
                f"{change} Undo the change, or run `grader generate --reissue` to give every "
                "student new data for it."
            )
    return hand_out(pk, handout_of(assignment))


def _fill(pk: int, problem: Problem, holders: Holders, again: Collection[int]) -> None:
    register, recipe = register_of(pk), problem.recipe.record()
    rows = course.Variant.objects.filter(draw__assignment=pk, draw__problem=problem.id)
    held = [
        (enrolment or code, register.draws[draw].recipe == recipe)
        for enrolment, code, draw in rows.order_by("pk").values_list(
            "enrolment", "seeded_as", "draw"
        )
    ]
    is_current, editions = dict(held), Counter(holder for holder, _ in held)
    wanted: dict[int, list[int | str]] = {}
    for holder in holders:
        if not is_current.get(holder):
            wanted.setdefault(0, []).append(holder)
        elif holder in again:
            wanted.setdefault(editions[holder], []).append(holder)
    for edition, group in sorted(wanted.items(), reverse=True):
        keys = [holders[holder] for holder in group]
        drawn = draw_variants(problem, keys, taken=_taken(pk, problem.id, recipe), edition=edition)
        enrolments = [holder if isinstance(holder, int) else None for holder in group]
        storing.add_variants(pk, problem.id, recipe, drawn, enrolments)


def _taken(pk: int, problem: str, recipe: Mapping[str, Any]) -> Variants | None:
    draws = {
        id: draw
        for id, draw in register_of(pk).draws.items()
        if (draw.problem, draw.recipe) == (problem, recipe)
    }
    rows = course.Variant.objects.filter(draw__assignment=pk, draw__problem=problem)
    variants = [
        Variant(key, "", table, draws[draw].form, draws[draw].when)
        for key, table, draw in rows.values_list("seeded_as", "table", "draw")
        if draw in draws
    ]
    return batch_of(variants, [one.seeded_as for one in variants]) if variants else None


def changed_recipes(assignment: Assignment, register: Register) -> Iterator[str]:
    """For each problem whose data would now be drawn otherwise, a sentence that says how."""
    for problem in assignment.problems:
        now = problem.recipe.record()
        then = dict(register.recipe_of(problem.id) or now)
        if changes := [
            "the data file's rows" if name == "table" else f"{name} was {then.get(name, 'not set')}"
            for name in now | then
            if now.get(name) != then.get(name)
        ]:
            yield (
                f"{assignment.path}: problem '{problem.id}' has changed since its data were issued "
                f"({'; '.join(changes)})."
            )


def _refuse_renamed(assignment: Assignment, register: Register) -> None:
    """Data follow a problem's id, so a new id would give everyone other data without a word."""
    ids = [problem.id for problem in assignment.problems]
    latest = [{}, *(revision.problems for revision in register.revisions.values())][-1]
    gone = [name for name in latest if name not in ids and register.recipe_of(name)]
    new = [name for name in ids if not register.recipe_of(name)]
    if gone and new:
        raise GraderError(
            f"{assignment.path}: data were issued for problem '{gone[0]}', which is no longer "
            f"there, and none for '{new[0]}'. If you renamed it, put its id back and change its "
            "`title` instead. If it is a new problem, run `grader generate --reissue`."
        )
