"""Commands that set an assignment."""

from pathlib import Path

import click

import grader
from grader.cli.common import config_option, out_option, progress_bar, show_files, warn
from grader.plurals import count_of
lazy from grader.jobs.generate import last_formats
lazy from grader.jobs.start import start_assignment
lazy from grader.record.folder import RecordFolder


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, file_okay=False))
@click.option("--example", help="Start from a ready assignment: chapter-9, chapter-10 or exam.")
def init(folder: Path, example: str | None) -> None:
    """Start a new assignment folder."""
    config = start_assignment(folder, example)
    click.echo("Started an assignment.")
    show_files(
        {
            config: "what is asked; edit it in any text editor",
            folder / "roster.csv": "replace it with your class list",
        }
    )
    click.echo(f"Then go to {folder} and run `grader preview` or `grader generate`.")


@click.command()
@config_option
@out_option
@click.option(
    "--format",
    "formats",
    multiple=True,
    help="html, pdf, html,pdf, or none for the instructor's files only.  "
    "[default: html, with pdf if the last run made PDFs]",
)
@click.option(
    "--reissue", is_flag=True, help="Give everyone new data for problems whose model has changed."
)
@click.option(
    "--reissue-student",
    "reissue_students",
    metavar="ID",
    multiple=True,
    help="Give this student new data. The old data stay on record.",
)
def generate(
    config: Path,
    out: Path | None,
    formats: tuple[str, ...],
    reissue: bool,
    reissue_students: tuple[str, ...],
) -> None:
    """Give each student their own data, and write the handouts."""
    assignment = grader.load(config)
    named = ",".join(formats or last_formats(out or assignment.default_out))
    done = grader.generate(
        assignment,
        out,
        formats=set(named.lower().replace(",", " ").split()) - {"none"},
        reissue=reissue,
        reissue_students=reissue_students,
        progress=progress_bar,
    )
    warn(done.warnings)
    have = "has" if len(done.students) == 1 else "have"
    click.echo(
        f"{assignment.title}: {count_of(len(done.students), 'student')} {have} their data "
        f"({count_of(len(assignment.parts), 'part')}, {count_of(assignment.max_points, 'point')})."
    )
    show_files(
        {
            done.out / "students": "a folder to hand to each student",
            done.out / "instructor/handouts.pdf": "the whole class, to print double-sided",
            done.out / "instructor/key.pdf": "worked solutions",
            done.out / "instructor/key.csv": "the expected answers",
            done.out / "instructor/answers.csv": "a table to fill in for `grader grade`",
            config.parent / RecordFolder.NAME: "who has which data, and later their work: keep it",
        }
    )
    warn(done.notes, "Note")
