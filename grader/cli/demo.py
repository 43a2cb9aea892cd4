"""The demo command."""

from pathlib import Path

import click

from grader.cli.common import MOST_LISTED, show_files
lazy from grader.jobs.demo import EXAM, SUBMISSIONS, run_demo
lazy from grader.review.summary import class_lines
lazy from grader.web import server
lazy from grader.web.demo import fill_demo_site


@click.command()
@click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    default="out/demo",
    show_default=True,
    help="Where to write.",
)
@click.option("--serve", is_flag=True, help="Then open the website on that class.")
@click.option(
    "--port", type=click.IntRange(1, 65535), default=8000, show_default=True, help="For --serve."
)
def demo(out: Path, serve: bool, port: int) -> None:
    """Run the whole job on a simulated class."""
    # Checked first, so that a demo that is already running keeps its record.
    host = server.free_address("127.0.0.1", port) if serve else ""
    click.echo("A simulated class gets its data, answers with varied rounding, and is marked.\n")
    for line in class_lines(run_demo(out).review, MOST_LISTED):
        click.echo(f"  {line}")
    click.echo("\nOpen these:")
    show_files(
        {
            out / "students/s003/handout.html": "what one student was given",
            out / "feedback/s003.html": "their feedback: one mistake, named and charged once",
            out / "instructor/report.html": "what to reteach, and whom to look at",
            out / SUBMISSIONS: "what the class typed",
            out / "chapter-10.adjustments.csv": "where the instructor overruled some marks",
            out / "instructor/gradebook.csv": "each student's total",
            out / EXAM: "another handout: software output, an equation, gaps and writing",
        }
    )
    if serve:
        _serve(out, host, port)
    else:
        click.echo("\nFor your own class, start with `grader init FOLDER`.")


def _serve(folder: Path, host: str, port: int) -> None:
    ways_in = fill_demo_site(folder, f"http://{host}:{port}")

    def ready(url: str) -> None:
        click.echo(f"Serving at {url} (Ctrl+C stops it).")
        for purpose, way in ways_in.items():
            click.echo(f"  {purpose + ':':26}{way}")

    server.serve([folder / "config.yaml"], host=host, port=port, ready=ready)
