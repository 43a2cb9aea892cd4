"""Commands that copy a whole course: into a backup, out of one, or on to the next term."""

from pathlib import Path

import click

import grader
from grader.cli.common import warn
from grader.cli.website import configs_option, site_options
from grader.plurals import count_of
lazy from grader.jobs.backup import back_up
lazy from grader.jobs.new_term import copy_course
lazy from grader.jobs.restore import restore as restore_course


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path, dir_okay=False))
@site_options
def backup(file: Path | None, configs: tuple[Path, ...], database: str) -> None:
    """Save the whole course to one file, even while its website runs."""
    path, ids, attempts = back_up(list(map(grader.load, configs)), file, database)
    click.echo(f"Saved {', '.join(ids)}, with {count_of(attempts, 'attempt')}, to {path}.")
    click.echo("Keep it private: it holds every student's work and link.")


@click.command()
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False, exists=True))
@site_options
def restore(file: Path, configs: tuple[Path, ...], database: str) -> None:
    """Bring a course back from a backup, as into an empty folder."""
    found, attempts, warnings = restore_course(file, configs, database)
    warn(warnings)
    click.echo(f"Restored {count_of(attempts, 'attempt')}. Links work again. The assignments are:")
    for config in found:
        click.echo(f"  {config}")


@click.command("copy-course")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, file_okay=False))
@click.option(
    "--shift-days",
    type=click.IntRange(-3660, 3660),
    default=0,
    metavar="N",
    help="Move every deadline this many days later.",
)
@configs_option
def copy(folder: Path, shift_days: int, configs: tuple[Path, ...]) -> None:
    """Start the next term: the same assignments with new seeds, and no people, work or links."""
    copies = copy_course(list(map(grader.load, configs)), folder, shift_days)
    click.echo(f"Copied {count_of(len(copies), 'assignment')}, with new seeds:")
    for config in copies:
        click.echo(f"  {config}")
    click.echo("Put the new class in the roster, check the deadlines, and run `grader generate`.")
    click.echo("If you use PostgreSQL, give the new term an empty database of its own.")
