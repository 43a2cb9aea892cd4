"""Whole-process times of every job, in seconds and in statsmodels fits, as Markdown tables.

python -m benchmarks.speed [--all] [--only WORD ...] [--students N ...] [--n N ...]

Alone it times the jobs that have a target. Every assignment has 23 parts and a plot, and a third
of the sheets have a mistake. `grade` always writes the class report, and `read` jobs are
`grade --no-feedback` on another kind of file.
"""

import argparse
import itertools
import os
import platform
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from subprocess import CalledProcessError
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks import speed_web
from benchmarks.simulated_class import SimulatedClass
from benchmarks.speed_jobs import GRADER, JOBS, Job, Timing, run
from benchmarks.web_load import seconds_per_fit


class Cell(NamedTuple):
    job: str
    students: int
    n: int = 10


SCENARIOS = {10: "used-cars", 500: "heating-gas"}
SIZES = (30, 2000, 20_000)
MOST_FITS = {
    Cell("generate html", 2000): 4,
    Cell("export moodle", 2000): 6,
    Cell("generate pdf", 300): 35,
    Cell("grade marks", 20_000): 4,
    Cell("grade again", 20_000): 0.5,
    Cell("grade feedback", 2000): 6,
    Cell("web submission", 2000): 40,
}
IMPORTS, MOST_IMPORTS = "import numpy, scipy.special, jinja2, yaml", 4
SMALL_CLASS = ("generate html", "export moodle", "grade feedback", "solve", "check", "preview")
MOST_GROWTH = 11
LARGEST, MOST_BYTES = Cell("grade marks", 100_000), 1e9
_MOST_WEB_ROWS = 1_000_000
_SKIPPED = (
    "Skipped: jobs that do not depend on the class, above 30 students; pools above the limit of "
    "5,000 variants; PDFs above 2,000 students or 150,000 rows of data; and pages, `solve` and "
    "the website above a million rows."
)
_HEADER = "Job|Students|n|Wall s|CPU s|Peak MB|Fits each|Target|Met"


def is_sensible(cell: Cell) -> bool:
    if (job := JOBS.get(cell.job)) is None:
        return cell.students * cell.n <= _MOST_WEB_ROWS
    return cell.students <= job.most_students and cell.students * cell.n <= job.most_rows


def choose(options: argparse.Namespace) -> list[Cell]:
    cells = [*MOST_FITS, *(Cell(job, 30) for job in SMALL_CLASS)]
    if options.all or options.students or options.n:
        grid = [*JOBS, *speed_web.NAMES], options.students or SIZES, options.n or SCENARIOS
        extra = [] if options.students or options.n else [*cells, Cell("generate pdf", 30), LARGEST]
        cells = [*itertools.starmap(Cell, itertools.product(*grid)), *extra]
    chosen = (cell for cell in cells if any(word in cell.job for word in options.only))
    return sorted(dict.fromkeys(chosen), key=lambda cell: (cell.n, cell.students))


def typical(job: Job, group: SimulatedClass | None, runs: int) -> Timing:
    """The run with the median wall time. A slow job is run once."""
    timings = [run(*job.prepare(group))]
    if timings[0].wall < 10:
        timings += [run(*job.prepare(group)) for _ in range(runs - 1)]
    return sorted(timings)[len(timings) // 2]


def measure(cells: Sequence[Cell], folder: Path, runs: int) -> Iterator[tuple[Cell, Timing | str]]:
    """Each cell's timing, or the words with which it was refused."""
    for (students, n), same_class in itertools.groupby(cells, lambda cell: cell[1:]):
        names = [cell.job for cell in same_class]
        group = SimulatedClass(folder / "class", students, n, SCENARIOS.get(n, SCENARIOS[10]))
        for name in (name for name in names if name in JOBS):
            try:
                yield Cell(name, students, n), typical(JOBS[name], group, runs)
            except CalledProcessError as error:
                yield Cell(name, students, n), error.stderr.strip().rpartition("\n")[2]
        if web := [speed_web.NAMES.index(name) for name in names if name not in JOBS]:
            steps = itertools.islice(speed_web.time_website(group), max(web) + 1)
            yield from ((Cell(name, students, n), t) for name, t in steps if name in names)
            del steps  # This stops the server.
        shutil.rmtree(group.folder)


def row(cell: Cell, timing: Timing | str, fit: float, imports: float) -> str:
    if isinstance(timing, str):
        outcome = "refused" if timing.startswith("Error: ") else "**failed**"
        return _line(cell.job, f"{cell.students:,}", cell.n, *[""] * 4, timing, outcome)
    wall, cpu, peak = timing
    fits = wall / fit / (1 if cell.job in speed_web.FOR_ONE else cell.students)
    target, met = "", None
    if cell in MOST_FITS:
        target, met = f"{MOST_FITS[cell]} fits", fits <= MOST_FITS[cell]
    elif cell == LARGEST:
        target, met = f"{MOST_BYTES / 1e6:,.0f} MB", peak <= MOST_BYTES
    elif cell.students == 30 and cell.job in JOBS and cell.job != "generate pdf":
        target = f"{MOST_IMPORTS} × imports (is {wall / imports:.1f})"
        met = wall <= MOST_IMPORTS * imports
    used = [f"{cpu:.2f}", f"{peak / 1e6:.0f}"] if cpu else ["", ""]
    figures = [f"{wall:.3f}" if wall < 0.1 else f"{wall:.2f}", *used, f"{fits:.2f}"]
    return _line(cell.job, f"{cell.students:,}", cell.n, *figures, target, _verdict(met))


def growth(timings: dict[Cell, Timing]) -> Iterator[str]:
    for cell, timing in timings.items():
        if larger := timings.get(cell._replace(students=10 * cell.students)):
            ratio, sizes = larger.wall / timing.wall, f"{cell.students:,} to {10 * cell.students:,}"
            yield _line(cell.job, sizes, cell.n, f"{ratio:.1f}", _verdict(ratio <= MOST_GROWTH))


def _verdict(met: bool | None) -> str:
    return "" if met is None else "yes" if met else "**no**"


def _line(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def _heading(columns: str) -> str:
    return f"\n{_line(*columns.split('|'))}\n{'|---' * (columns.count('|') + 1)}|"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="every job at every size")
    parser.add_argument("--only", nargs="+", default=[""], help="jobs with any of these words")
    parser.add_argument("--students", nargs="+", type=int, help="every job at these sizes")
    parser.add_argument("--n", nargs="+", type=int, help="every job with so many observations")
    parser.add_argument("--runs", type=int, default=3, help="of which the median is shown")
    options = parser.parse_args()
    if not (cells := choose(options)):
        parser.error(f"No such job. Add --all, and choose from: {', '.join(JOBS)}, web.")
    # The caller's own site must never get these submissions.
    os.environ["GRADER_DATABASE_URL"] = ""
    with TemporaryDirectory() as folder:
        keep_bytecode(Path(folder))
        report(cells, Path(folder), options.runs)


def keep_bytecode(folder: Path) -> None:
    """As an installation does, even where the caller's shell has turned that off."""
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        os.environ["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")
    run(folder, [*GRADER, "demo"])


def report(cells: Sequence[Cell], folder: Path, runs: int) -> None:
    fit, timings = seconds_per_fit(), {}
    imports = typical(Job(lambda _: (Path(), ["-c", IMPORTS])), None, 7).wall
    print(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python "
        f"{platform.python_version()}. One fit: {1000 * fit:.3f} ms. `{IMPORTS}`: {imports:.2f} s."
    )
    print(_heading(_HEADER))
    for cell, timing in measure([*filter(is_sensible, cells)], folder, runs):
        print(row(cell, timing, fit, imports), flush=True)
        timings |= {} if isinstance(timing, str) else {cell: timing}
    if lines := list(growth(timings)):
        print(_heading(f"Job|Students|n|Times as long|At most {MOST_GROWTH}"), *lines, sep="\n")
    if not all(map(is_sensible, cells)):
        print(f"\n{_SKIPPED}")
    print(f"\nOne fit at the end: {1000 * seconds_per_fit():.3f} ms.")


if __name__ == "__main__":
    main()
