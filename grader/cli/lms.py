"""Commands that make files for a learning system."""

from pathlib import Path

import click

import grader
from grader.cli.common import config_option, out_option, show_files, warn
from grader.plurals import count_of
lazy from grader.jobs.deliver import Kind, deliver_by_link, deliver_to_moodle
lazy from grader.jobs.export import export as export_questions


@click.command()
@click.argument("system", metavar="FORMAT")
@click.option("--variants", type=int, help="A pool of this many variants, which the system marks.")
@click.option("--answer-sheet", is_flag=True, help="One quiz that collects answers to handouts.")
@config_option
@out_option
def export(
    system: str, variants: int | None, answer_sheet: bool, config: Path, out: Path | None
) -> None:
    """Write questions to import into a learning system.

    FORMAT is moodle, canvas, blackboard, d2l, webct or qti21. With neither option, moodle and qti21
    get a pool of 50 variants, and the others an answer sheet.
    """
    exported = export_questions(
        grader.load(config), system, out, variants=variants, answer_sheet=answer_sheet
    )
    warn(exported.warnings)
    show_files(exported.files)
    for advice in exported.advice:
        click.echo(click.wrap_text(advice))


@click.command()
@click.argument("kind", type=click.Choice(["handouts", "feedback"]))
@click.option(
    "--moodle",
    "worksheet",
    type=click.Path(path_type=Path),
    metavar="WORKSHEET",
    help="Make a feedback zip for the Moodle assignment whose grading worksheet this is.",
)
@click.option(
    "--base-url",
    metavar="URL",
    help="Make a folder of private pages to put at this address, and a mail-merge table.",
)
@click.option("--new-links", is_flag=True, help="Give everyone new addresses at --base-url.")
@config_option
@out_option
def deliver(
    kind: Kind,
    worksheet: Path | None,
    base_url: str | None,
    new_links: bool,
    config: Path,
    out: Path | None,
) -> None:
    """Pack handouts or feedback so that each student gets their own."""
    if worksheet and not base_url:
        delivered = deliver_to_moodle(grader.load(config), kind, worksheet, out)
    elif base_url and not worksheet:
        delivered = deliver_by_link(grader.load(config), kind, base_url, out, new_links=new_links)
    else:
        raise click.UsageError("Give either --moodle WORKSHEET or --base-url URL.")
    warn(delivered.warnings)
    click.echo(f"Packed {kind} for {count_of(delivered.students, 'student')}.")
    show_files(delivered.files)
