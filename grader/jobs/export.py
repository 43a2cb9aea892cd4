"""Writes an assignment's questions in a learning system's format."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from grader.assignment.model import Assignment
from grader.errors import GraderError, did_you_mean
from grader.files.output import replacing
from grader.generation.draw import pool_codes
from grader.jobs.backup import keep_daily_backup
from grader.jobs.issue import check_seed, hand_out_today, issue_pool
from grader.jobs.offering import stored_assignment
from grader.jobs.opening import opened
from grader.jobs.samples import is_real_class
from grader.lms.exports import FORMATS
from grader.lms.exports.questions import Files, Pool
from grader.lms.exports.wording import pool_questions, sheet_questions
from grader.lms.roster import read_roster
from grader.record.database import writing

DEFAULT_VARIANTS = 50
MOST_VARIANTS = 5000
MOST_POOL_ROWS = 2_000_000
_WIDE = 0.1
_WRITTEN_ADVICE = (
    "The system only collects written answers and equations, and cannot mark them. Run `grader "
    "grade` on its download."
)
_SHEET_ADVICE = (
    "The answer sheet only collects answers. Students get their data from `grader generate` and "
    "`grader deliver handouts`."
)


@dataclass(frozen=True)
class Exported:
    files: dict[Path, str]
    """Each with what it is."""
    advice: list[str]
    warnings: list[str]


def export(
    assignment: Assignment,
    system: str,
    out: str | Path | None = None,
    *,
    variants: int | None = None,
    answer_sheet: bool = False,
) -> Exported:
    """A pool's variants go into the record, so that `grade` can mark them again."""
    if (target := FORMATS.get(system.lower())) is None:
        raise GraderError(
            f"There is no format '{system}'.{did_you_mean(system, FORMATS)} "
            f"Choose one of {', '.join(FORMATS)}."
        )
    if variants is None and not answer_sheet and target.multi_blank:
        variants = DEFAULT_VARIANTS
    folder, exported = Path(out or assignment.default_out) / "export", Exported({}, [], [])
    if variants is not None:
        if target.pool is None:
            raise GraderError(target.limits)
        _check_size(assignment, variants)
    with opened([assignment], may_start=True) as home:
        with writing():
            stored = stored_assignment(assignment, home, may_start=True)
            roster = assignment.roster_path
            if not roster.exists() or is_real_class(read_roster(roster).students):
                exported.warnings.extend(check_seed(assignment, stored.pk))
            hand_out_today(assignment, stored.pk)
            if variants is not None and target.pool:
                codes = {
                    problem.id: pool_codes(problem, variants) for problem in assignment.problems
                }
                issued = issue_pool(assignment, stored.pk, codes)
                pool = [
                    pool_questions(assignment, p, issued[p.id], target) for p in assignment.problems
                ]
        if variants is not None and target.pool:
            written = _write(folder, target.pool(assignment, pool))
            exported.files[written] = f"{variants} variants of each problem, with their keys"
            exported.advice.append(target.limits)
            exported.advice.extend([_WRITTEN_ADVICE] * any(b.is_written for b in assignment.boxes))
            exported.warnings.extend(_wide_ranges(pool))
        if answer_sheet or variants is None:
            written = _write(folder, target.answer_sheet(assignment, sheet_questions(assignment)))
            exported.files[written] = "a text box for each part"
            exported.advice.append(_SHEET_ADVICE)
        exported.warnings.extend(keep_daily_backup(home))
    return exported


def _check_size(assignment: Assignment, variants: int) -> None:
    rows = sum(problem.recipe.n for problem in assignment.problems)
    most = min(MOST_VARIANTS, MOST_POOL_ROWS // rows)
    if not 1 <= variants <= most:
        raise GraderError(f"--variants must be from 1 to {most} for this assignment.")


def _write(folder: Path, files: Files) -> Path:
    """One file, or one folder of files."""
    (top,) = {name.partition("/")[0] for name in files}
    with replacing(folder, [top]) as stage:
        for name, content in files.items():
            stage.write(name, content)
    return folder / top


def _wide_ranges(pool: Pool) -> Iterator[str]:
    wide = []
    for variants in pool:
        for blanks in zip(*(question.blanks for question in variants[:100]), strict=True):
            widths = [(b.bands[0].high - b.bands[0].low) / abs(2 * b.key) for b in blanks if b.key]
            if widths and (width := median(widths)) > _WIDE and blanks[0].box.part != "p_value":
                wide.append(f"{blanks[0].box.column} (±{width:.0%})")
    if wide:
        yield (
            "To allow for honest rounding, the system will accept wide ranges for "
            f"{', '.join(wide)}."
            " `grader grade` on the downloaded responses tells rounding from mistakes more finely."
        )
