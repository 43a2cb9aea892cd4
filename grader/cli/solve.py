"""`grader solve`."""

from pathlib import Path

import click

from grader.cli.common import warn
lazy from grader.jobs.solve import analyse
lazy from grader.statistics.quantity import Notation


@click.command()
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False))
@click.option("--x", required=True, metavar="COLUMN", help="The explanatory variable's heading.")
@click.option("--y", required=True, metavar="COLUMN", help="The response's heading.")
@click.option("--at", type=float, metavar="X", help="Where to predict.  [default: the mean of x]")
@click.option("--confidence", default=0.95, show_default=True, help="The level of the intervals.")
@click.option("--json", "as_json", is_flag=True, help="Print every quantity by id, in full.")
@click.option(
    "--html",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Also write the worked solution as a page.",
)
@click.option(
    "--notation",
    type=click.Choice(["ab", "b0b1"]),
    default="ab",
    show_default=True,
    help="Whether that page writes the line as a + bx or b₀ + b₁x.",
)
def solve(
    file: Path,
    x: str,
    y: str,
    at: float | None,
    confidence: float,
    as_json: bool,
    html: Path | None,
    notation: str,
) -> None:
    """Analyse two columns of any CSV file or workbook."""
    analysis = analyse(file, x, y, at=at, confidence=confidence)
    if html:
        analysis.write_page(html, Notation(notation))
    click.echo(analysis.json() if as_json else analysis.text())
    warn(analysis.warnings)
    if html:
        click.echo(f"The worked solution is in {html}.", err=True)
