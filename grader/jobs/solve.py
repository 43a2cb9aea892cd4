"""The full analysis of any table."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

from grader.documents.analysis import Block, blocks, terminal_lines
from grader.errors import GraderError
from grader.files.data import DataSet, read_data
from grader.files.output import write_durably
from grader.statistics.numbers import format_number
from grader.statistics.quantity import Notation
from grader.statistics.solver import solve
lazy from grader.documents.analysis_page import analysis_page


@dataclass(frozen=True)
class Analysis:
    file: Path
    data: DataSet
    found: dict[str, float]
    """By quantity id."""
    confidence: float
    at_mean: bool

    @property
    def warnings(self) -> list[str]:
        data, found, warnings = self.data, self.found, []
        if data.dropped:
            rows = "1 row was" if data.dropped == 1 else f"{data.dropped} rows were"
            warnings.append(f"{rows} left out for a missing {data.x_name} or {data.y_name}.")
        if found["sse"] <= 1e-24 * found["sst"]:
            warnings.append(
                "Every point lies on the line. With no error to measure, the tests and intervals "
                "mean nothing."
            )
        if not data.x.min() <= found["predict_at"] <= data.x.max():
            warnings.append(
                f"{data.x_name} runs from {data.x.min():.12g} to {data.x.max():.12g}, so the "
                f"predictions at {found['predict_at']:.12g} are extrapolation."
            )
        return warnings

    def json(self) -> str:
        """JSON has no infinity, so what is infinite or undefined is null."""
        finite = {name: v if math.isfinite(v) else None for name, v in self.found.items()}
        counts = {name: int(self.found[name]) for name in ("n", "df_model", "df_error", "df_total")}
        return json.dumps(finite | counts, indent=2)

    def text(self) -> str:
        intercept, slope = self.found["intercept"], self.found["slope"]
        term = f"{'-' if slope < 0 else '+'} {format_number(abs(slope))} × {self.data.x_name}"
        lines = [f"Predicted {self.data.y_name} = {format_number(intercept)} {term}"]
        for block in self._blocks():
            lines += ["", *terminal_lines(block)]
        if self.at_mean:
            lines += ["", "To predict at another value, add --at X."]
        # Headings come from a file, and must not be able to steer the terminal.
        return "\n".join("".join(filter(str.isprintable, line)) for line in lines)

    def write_page(self, path: Path, notation: Notation) -> None:
        if path.exists() and path.samefile(self.file):
            raise GraderError(f"{path} holds the data. Give --html another file name.")
        page = analysis_page(
            self.data,
            self._blocks(),
            byline=" ".join([f"{len(self.data.x)} rows of {self.file.name}.", *self.warnings]),
            at=self.found["predict_at"],
            confidence=self.confidence,
            notation=notation,
        )
        write_durably(path, page)

    def _blocks(self) -> list[Block]:
        return blocks(self.found, self.data.x_name, self.confidence, at_mean=self.at_mean)


def analyse(
    file: Path, x: str, y: str, *, at: float | None = None, confidence: float = 0.95
) -> Analysis:
    """`x` and `y` are headings. Predictions are at `at`, or else at the mean of x."""
    if at is not None and not math.isfinite(at):
        raise GraderError(f"Cannot predict at {at}. Give --at a number.")
    data = read_data(file, x, y)
    found = solve(data.x, data.y, at=at, confidence=confidence)
    return Analysis(file, data, {n: float(v) for n, v in found.items()}, confidence, at is None)
