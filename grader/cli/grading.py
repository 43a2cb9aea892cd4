"""Commands that mark."""

from pathlib import Path
from typing import Any

import click

import grader
from grader.cli.common import (
    MOST_LISTED,
    config_option,
    out_option,
    progress_bar,
    say,
    show_files,
    warn,
)
lazy from grader.files.adjustments import adjustments_path
lazy from grader.jobs.explain import explain_student
lazy from grader.jobs.grade import Graded
lazy from grader.jobs.grade import withdraw as withdraw_entry
lazy from grader.jobs.imports import imports_of
lazy from grader.jobs.offering import offered
lazy from grader.review import summary

_MOST_WARNINGS = 200


_dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Show what would change, and change nothing."
)


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=Path)
@config_option
@out_option
@click.option("--no-feedback", is_flag=True, help="Write the marks without the students' pages.")
@click.option("--remark", is_flag=True, help="Judge stored work again with this release's marker.")
@_dry_run_option
@click.option("--never-lower", is_flag=True, help="Nobody gets less than in the last run.")
@click.option("--revision", type=int, metavar="N", help="Which handout the files answer, if asked.")
def grade(
    files: tuple[Path, ...], config: Path, out: Path | None, no_feedback: bool, **options: Any
) -> None:
    """Import files of answers, and write marks, feedback and the class report.

    All work in the course's record is marked: these files, earlier ones, and the website's. So
    give no FILE after a change to the config or the adjustments.
    """
    graded = grader.grade(
        grader.load(config), files, out, feedback=not no_feedback, progress=progress_bar, **options
    )
    summarise(graded, dry_run=options["dry_run"])


@click.command()
@config_option
def imports(config: Path) -> None:
    """List the files that have been imported, by number."""
    with offered(grader.load(config), keep=False) as offering:
        rows = list(imports_of(offering))
    for row in rows:
        state, when = " WITHDRAWN" * row.withdrawn, f"{row.when.astimezone():%Y-%m-%d %H:%M}"
        say([f"{row.number:3}  {when}  {row.name} (by {row.author}){state}", f"     {row.summary}"])
    if not rows:
        click.echo("Nothing has been imported. `grader grade FILE` imports a file.")


@click.command()
@click.argument("number", metavar="N", type=click.IntRange(1))
@click.option("--undo", is_flag=True, help="Put it back.")
@click.option(
    "--adjustment",
    "is_adjustment",
    is_flag=True,
    help="N is an adjustment's number in `grader history`.",
)
@_dry_run_option
@config_option
@out_option
def withdraw(number: int, config: Path, out: Path | None, **options: bool) -> None:
    """Take import N out of the marks. The record keeps it."""
    summarise(
        withdraw_entry(grader.load(config), number, out, **options), dry_run=options["dry_run"]
    )


def summarise(graded: Graded, *, dry_run: bool) -> None:
    warn(graded.warnings[:_MOST_WARNINGS])
    if (more := len(graded.warnings) - _MOST_WARNINGS) > 0:
        warn([f"There are {more:,} more. The report lists all work that was not marked."])
    say([*graded.entered, *summary.class_lines(graded.review, MOST_LISTED)])
    if graded.changes is not None:
        say(summary.change_lines(graded.changes, None if dry_run else MOST_LISTED))
    if dry_run:
        click.echo("This was a dry run: no mark or page was changed.")
        return
    show_files(
        {
            graded.out / "instructor/report.html": "what to reteach, and which sheets to look at",
            graded.out / "instructor/gradebook.csv": "each student's total",
            graded.out / "instructor/marks.csv": "every mark",
            graded.out / "instructor/changes.csv": "every change since the last run",
            graded.out / "feedback": "a page for each student",
            graded.out / "gradebooks": "files to import into your learning system",
            adjustments_path(graded.results.assignment): "edit it to overrule a mark",
        }
    )


@click.command()
@click.argument("student")
@config_option
@out_option
def explain(student: str, config: Path, out: Path | None) -> None:
    """Show how each of a student's marks was reached.

    STUDENT is an id, email address or name on the roster.
    """
    say(explain_student(grader.load(config), student, out))
