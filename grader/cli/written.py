"""Commands for marking written answers in a spreadsheet."""

from pathlib import Path

import click

import grader
from grader.cli.common import config_option, out_option
from grader.cli.grading import summarise
from grader.errors import GraderError
from grader.plurals import count_of
lazy from grader.files.output import write_durably
lazy from grader.jobs.authors import this_user
lazy from grader.jobs.grade import mark_and_write
lazy from grader.jobs.imports import Imported
lazy from grader.jobs.offering import Offering, offered
lazy from grader.jobs.written_table import enter_table_of_marks, table_of


@click.group()
def written() -> None:
    """Mark written answers in a spreadsheet. The website has a quicker way."""


@written.command()
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False))
@config_option
def export(file: Path, config: Path) -> None:
    """Write the class's written answers to a CSV file, without names."""
    if file.exists() or file.suffix.casefold() != ".csv":
        raise GraderError(f"{file} cannot be used. Choose a new name that ends in .csv.")
    with offered(grader.load(config)) as offering:
        write_durably(file, table_of(offering))
    click.echo(
        f"In {file}, put the letters of the rubric's items that each answer meets under `items`, "
        f"or none.\nThen run `grader written import {file}`."
    )


@written.command("import")
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False))
@config_option
@out_option
def import_marks(file: Path, config: Path, out: Path | None) -> None:
    """Take the marks from a filled-in export, and write the results."""

    def enter(offering: Offering) -> Imported:
        saved, refusals = enter_table_of_marks(offering, file, this_user())
        return Imported([f"Saved the marks of {count_of(len(saved), 'written answer')}."], refusals)

    summarise(mark_and_write(grader.load(config), enter, out), dry_run=False)
