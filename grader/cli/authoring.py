"""Commands for writing an assignment."""

import shutil
import textwrap
from collections.abc import Iterable
from pathlib import Path

import click

import grader
from grader.cli.common import config_option, out_option, show_files, warn
from grader.errors import GraderError
from grader.plurals import count_of
lazy from grader.assignment.resolve import mistake_titles
lazy from grader.files.config import FileBank
lazy from grader.files.json_schema import KINDS, json_schema
lazy from grader.files.output import write_durably
lazy from grader.jobs.check import Trial
lazy from grader.jobs.check import check as check_assignment
lazy from grader.jobs.preview import preview as write_preview
lazy from grader.jobs.preview import topic_questions


@click.command("list")
@click.argument("topic", required=False)
@config_option
def list_bank(topic: str | None, config: Path) -> None:
    """Show the scenarios, topics and parts that can be asked.

    With a TOPIC, show the wording of its parts. `grader list mistakes` shows the mistakes' ids.
    """
    bank = FileBank(config.parent)
    if topic == "mistakes":
        _table("Mistakes: a student ...", mistake_titles(bank.topics).items())
    elif topic:
        rows = [
            (name, text if asked else f"{text} [Asked only by name.]")
            for name, text, asked in topic_questions(bank, topic)
        ]
        _table(f"{bank.topics[topic].title}, as worded for one scenario", rows)
    else:
        _overview(bank)


def _overview(bank: FileBank) -> None:
    scenarios = {name: bank.scenario(name) for name in sorted(bank.files("scenarios"))}
    _table(
        "Scenarios, for `scenario:`",
        [
            (name, each.title + " (experiment)" * each.experiment)
            for name, each in scenarios.items()
        ],
    )
    rows = []
    for name, topic in sorted(bank.topics.items()):
        parts = dict.fromkeys([*topic.ask, *(id for id, part in topic.parts.items() if part.text)])
        rows += [(name, topic.title), ("", ", ".join(parts))]
    _table("\nTopics and their parts, for `ask:`", rows)
    click.echo("\n`grader list TOPIC` shows how each part is worded.")


def _table(heading: str, rows: Iterable[tuple[str, str]]) -> None:
    rows = list(rows)
    margin = max((len(name) for name, _ in rows), default=0) + 4
    width = max(min(shutil.get_terminal_size().columns, 110), margin + 30)
    click.secho(heading, bold=True)
    for name, text in rows:
        lines = textwrap.wrap(text, width - margin)
        click.echo(f"  {name}".ljust(margin) + f"\n{' ' * margin}".join(lines))


@click.command()
@config_option
@out_option
@click.option("--variant", type=click.IntRange(1), default=1, help="Another number, other data.")
@click.option(
    "--format", "formats", type=click.Choice(["html", "pdf"]), default="html", help="pdf adds PDFs."
)
@click.option("--open", "launch", is_flag=True, help="Open the solution in a browser.")
def preview(config: Path, out: Path | None, variant: int, formats: str, launch: bool) -> None:
    """Write one sample handout and its solution, issuing nothing."""
    assignment = grader.load(config)
    folder = write_preview(assignment, out, variant=variant, pdf=formats == "pdf")
    click.echo(
        f"{assignment.title}: {count_of(len(assignment.parts), 'part')}, "
        f"{count_of(assignment.max_points, 'point')}. Nothing was issued."
    )
    show_files(
        {
            folder / "handout.html": "what a student would get",
            folder / "solution.html": "the same, with the answers and the working",
            folder / "handout.pdf": "the handout on paper",
            folder / "solution.pdf": "the solution on paper",
        }
    )
    if launch:
        click.launch(str(folder / "solution.html"))


@click.command()
@config_option
@click.option(
    "--variants",
    type=click.IntRange(10, 10_000),
    default=300,
    show_default=True,
    help="How many variants of each problem to try.",
)
def check(config: Path, variants: int) -> None:
    """Find every error in an assignment, then try it on many seeds."""
    checked = check_assignment(grader.load(config), variants)
    for trial in checked.trials:
        _report(trial)
    warn(checked.notes, "Note")
    warn(checked.warnings)
    if checked.errors:
        raise GraderError("\n".join(checked.errors))
    click.echo(f"{config} has no errors. Nothing was issued.")


def _report(trial: Trial) -> None:
    made, passed = trial.mistakes_made, trial.mistakes_passed
    rows = [("key", f"full marks on {trial.keys_right} of {trial.variants} variants")]
    if made:
        lost = made.total() - passed.total()
        rows.append(
            ("mistakes", f"{lost} of {made.total()} sheets with a known mistake lose marks")
        )
    if often := [f"{id} ({n} of {made[id]})" for id, n in passed.items() if n > made[id] / 4]:
        rows.append(("", f"often too near the right answer to see: {', '.join(often)}"))
    if widths := [f"{name} {100 * share:.2g}%" for name, share in trial.widths.items()]:
        rows.append(("rounding", f"can excuse answers this far from the key: {', '.join(widths)}"))
    rows.append(("redraws", f"{trial.redraws.total()} for unsound data"))
    rows += [("", f"{n}: {why.split('. ')[0]}") for why, n in trial.redraws.most_common(3)]
    rows.append(("", f"{trial.screened:.0%} of sound draws hide a common mistake and are redrawn"))
    for name, shares in trial.conclusions.items():
        lines = [f"{share:.0%} {text}" for text, share in shares.items()]
        rows += [(name if at == 0 else "", line) for at, line in enumerate(lines)]
    problem = trial.problem
    parts = count_of(len(problem.parts), "part")
    _table(f"Problem '{problem.id}': {parts}, n = {problem.recipe.n}", rows)
    click.echo()


@click.command()
@click.argument("kind", type=click.Choice(["config", "scenario", "topic"]), default="config")
@config_option
@click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    help="Write all three into this folder, as KIND.schema.json.",
)
def schema(kind: str, config: Path, out: Path | None) -> None:
    """Print the JSON Schema with which editors complete a config."""
    bank = FileBank(config.parent)
    if out is None:
        click.echo(json_schema(kind, bank), nl=False)
        return
    out.mkdir(parents=True, exist_ok=True)
    for each in KINDS:
        write_durably(out / f"{each}.schema.json", json_schema(each, bank))
    show_files({out / f"{each}.schema.json": f"for {each} files" for each in KINDS})
