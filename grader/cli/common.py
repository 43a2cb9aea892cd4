"""The options and the ways of talking that commands share."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click
lazy from rich.console import Console
lazy from rich.progress import track

MOST_LISTED = 12
_LONG_WORK = 200


def _only_one(context: click.Context, option: click.Parameter, given: tuple[Path, ...]) -> Path:
    if len(given) > 1:
        raise click.BadParameter("this command takes one config. Run it once for each.")
    return given[0]


config_option = click.option(
    "--config",
    type=click.Path(path_type=Path),
    multiple=True,
    callback=_only_one,
    default=["config.yaml"],
    show_default=True,
    help="The assignment's config file.",
)
out_option = click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    help="Where to write.  [default: out/<assignment id> beside the config]",
)


def printable(line: str) -> str:
    """Text from students' files must not be able to steer the terminal."""
    return "".join(c if c.isprintable() else " " for c in line)


def say(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(printable(line))


def warn(warnings: Iterable[str], label: str = "Warning") -> None:
    for warning in warnings:
        shown = "\n".join(map(printable, warning.split("\n")))
        click.echo(f"{label}: {shown}", err=True)


def progress_bar[T](items: Iterable[T], total: int, doing: str) -> Iterable[T]:
    if total < _LONG_WORK or not sys.stderr.isatty():
        return items
    return track(items, doing, total, console=Console(stderr=True), transient=True)


def show_files(files: dict[Path, str]) -> None:
    """Those of the files that exist, each with what it is for."""
    existing = {str(path): purpose for path, purpose in files.items() if path.exists()}
    width = max(map(len, existing), default=0)
    for path, purpose in existing.items():
        click.echo(f"  {path:{width}}  {purpose}")
