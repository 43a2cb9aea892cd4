"""Commands about the course's people."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

import grader
from grader.cli.common import config_option, say, warn
from grader.errors import GraderError
lazy from grader.jobs import students as jobs
lazy from grader.jobs.authors import this_user
lazy from grader.jobs.history import history_of
lazy from grader.jobs.people import People, confirm_roster, people_of


@contextmanager
def _people(config: Path, *, reads_roster: bool = True) -> Iterator[People]:
    """`--config` may stand before the name of the action or after it."""
    context = click.get_current_context()
    is_default = context.get_parameter_source("config") is click.core.ParameterSource.DEFAULT
    if is_default and context.parent:
        config = context.parent.params.get("config", config)
    with people_of(grader.load(config), reads_roster=reads_roster) as people:
        warn(people.warnings)
        yield people


@click.group(invoke_without_command=True)
@config_option
@click.pass_context
def students(context: click.Context, config: Path) -> None:
    """List the course's people, or rename, merge or erase them."""
    if context.invoked_subcommand:
        return
    with _people(config):
        rows = [_row(*each) for each in jobs.everyone()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    say("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _row(
    ids: list[str], name: str, email: str, assignments: list[str], merged_into: str
) -> list[str]:
    notes = [
        f"in {', '.join(assignments)}" if assignments else "on no roster",
        *([f"formerly {', '.join(ids[:-1])}"] if ids[1:] else ()),
        *([f"merged into {merged_into}"] if merged_into else ()),
    ]
    return [ids[-1], name, email, "; ".join(notes)]


@students.command()
@click.argument("old")
@click.argument("new")
@config_option
def rename(old: str, new: str, config: Path) -> None:
    """Give someone a new id. Their data and work stay theirs."""
    with _people(config, reads_roster=False) as people:
        said = jobs.rename(people.find(old), new, this_user())
    say([said])


@students.command()
@click.argument("one", metavar="A")
@click.argument("into", metavar="B")
@config_option
def merge(one: str, into: str, config: Path) -> None:
    """Say that A and B are one person, who goes by B."""
    with _people(config) as people:
        said = jobs.merge(people.find(one), people.find(into), this_user())
    say([said])


@students.command()
@click.argument("who", metavar="A")
@config_option
def unmerge(who: str, config: Path) -> None:
    """Undo a merge. Each has their own work again."""
    with _people(config) as people:
        said = jobs.unmerge(people.find(who), this_user())
    say([said])


@students.command()
@click.argument("who", metavar="A")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@config_option
def erase(who: str, yes: bool, config: Path) -> None:
    """Delete someone and all their work from the record, for good."""
    if not yes and sys.stdin.isatty():
        click.confirm(f"Erase {who} and all their work? This cannot be undone.", abort=True)
    with _people(config) as people:
        said = jobs.erase(people.find(who), people.folder)
    say([said])


@students.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--all", "everyone", is_flag=True, help="Every row of the roster.")
@config_option
def confirm(ids: tuple[str, ...], everyone: bool, config: Path) -> None:
    """Say that roster rows which were queried are right as they stand."""
    if bool(ids) == everyone:
        raise GraderError("Give the ids to confirm, or --all.")
    with _people(config, reads_roster=False) as people:
        warn(confirm_roster(people, ids))
    click.echo("The roster has been taken as it stands.")


@click.command()
@click.argument("student")
@config_option
def history(student: str, config: Path) -> None:
    """Show everything that happened to one student's work, in order."""
    with _people(config) as people:
        person = people.find(student)
        happenings = history_of(person)
    say([" ".join(filter(None, (person.ids[-1], person.name, person.email)))])
    for when, assignment, text, author in happenings:
        where, who = f"{assignment}: " * bool(assignment), f" (by {author})" * bool(author)
        say([f"{when.astimezone():%Y-%m-%d %H:%M}  {where}{text}{who}"])
