"""Commands that mark."""

from collections.abc import Iterable
from pathlib import Path

import click

import grader
from grader.cli.common import (
    MOST_LISTED,
    config_option,
    out_option,
    printable,
    progress_bar,
    show_files,
    warn,
)
lazy from grader.files.adjustments import adjustments_path
lazy from grader.jobs.explain import explain_student
lazy from grader.jobs.grade import Graded
lazy from grader.review import summary
lazy from grader.web.records import server_work

_MOST_WARNINGS = 200


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=Path)
@config_option
@out_option
@click.option("--no-feedback", is_flag=True, help="Write the marks without the students' pages.")
@click.option("--from-server", is_flag=True, help="Mark the work handed in on the website.")
@click.option("--dry-run", is_flag=True, help="Show what would change, and write nothing.")
@click.option("--never-lower", is_flag=True, help="Nobody gets less than in the last run.")
@click.option("--fresh", is_flag=True, help="Leave out the work that earlier runs marked.")
def grade(
    files: tuple[Path, ...],
    config: Path,
    out: Path | None,
    no_feedback: bool,
    from_server: bool,
    **options: bool,
) -> None:
    """Mark submissions, and write marks, feedback and the class report.

    Work that earlier runs marked is kept, so a file of late work adds to the class. With no FILE,
    that work is marked again, as after a change to the config or the adjustments.
    """
    assignment, server = grader.load(config), None
    if from_server:
        server = server_work(assignment)
    graded = grader.grade(
        assignment,
        files,
        out,
        feedback=not no_feedback,
        server=server,
        progress=progress_bar,
        **options,
    )
    summarise(graded, dry_run=options["dry_run"])


def summarise(graded: Graded, *, dry_run: bool) -> None:
    warn(graded.warnings[:_MOST_WARNINGS])
    if (more := len(graded.warnings) - _MOST_WARNINGS) > 0:
        warn([f"There are {more:,} more. The report lists all work that was not marked."])
    _say(summary.class_lines(graded.review, graded.carried_over, MOST_LISTED))
    if graded.changes is not None:
        _say(summary.change_lines(graded.changes, None if dry_run else MOST_LISTED))
    if dry_run:
        click.echo("This was a dry run: nothing was written.")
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


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(printable(line))


@click.command()
@click.argument("student")
@config_option
@out_option
def explain(student: str, config: Path, out: Path | None) -> None:
    """Show how each of a student's marks was reached.

    STUDENT is an id, email address or name on the roster.
    """
    _say(explain_student(grader.load(config), student, out))
