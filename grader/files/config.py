"""Loads a config, with the scenarios, topics and tables that it names."""

from contextlib import suppress
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from grader.assignment.model import Assignment
from grader.assignment.resolve import resolve
from grader.assignment.schema import SettingError, SettingErrors
from grader.assignment.settings import Config, Scenario, Topic
from grader.bundle import PROBLEMS
from grader.errors import GraderError, did_you_mean
from grader.files.yaml_file import YamlFile, report
from grader.statistics.arrays import Array
lazy from grader.files.data import read_data


class FileBank:
    """The bundled problems, under those in a `problems` folder beside the config."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def files(self, kind: str) -> dict[str, Path]:
        return {
            path.stem: path
            for root in (PROBLEMS, self._folder / "problems")
            for path in sorted((root / kind).glob("[!.]*"))
            if path.suffix.lower() in (".yaml", ".yml")
        }

    def own(self, kind: str) -> dict[str, Path]:
        """Those that the instructor wrote."""
        return {
            n: path for n, path in self.files(kind).items() if not path.is_relative_to(PROBLEMS)
        }

    @cached_property
    def topics(self) -> dict[str, Topic]:
        """The instructor's come last, so that their parts replace the bundled ones."""
        files, own = self.files("topics"), self.own("topics")
        topics = {name: _bundled_topic(path) for name, path in files.items() if name not in own}
        messages, homes = [], dict[tuple[str, str], Path]()
        for name, path in own.items():
            try:
                file = YamlFile(path)
                topics[name] = topic = file.validated(Topic)
            except GraderError as error:
                messages.append(str(error))
                continue
            for place in [
                (kind, id) for kind in ("parts", "exhibits") for id in getattr(topic, kind)
            ]:
                if homes.setdefault(place, path) != path:
                    messages.append(f"{file.where(place)}: {homes[place]} has this id. Rename one.")
        if messages:
            raise GraderError(report(messages))
        return topics

    def scenario(self, name: str) -> Scenario:
        files = self.files("scenarios")
        if name not in files:
            raise SettingError(
                ("scenario",),
                f"There is no scenario '{name}'.{did_you_mean(name, files)} See `grader list`.",
            )
        try:
            return YamlFile(files[name]).validated(Scenario)
        except GraderError as error:
            raise SettingError(("scenario",), f"Its file has errors.\n{error}") from None

    def explain(self, error: SettingError) -> str:
        """An error in a topic, with its file and line."""
        return YamlFile(self.files("topics")[error.topic]).explain(error)

    def table(self, file: str, x: str, y: str) -> Array:
        try:
            data = read_data(self._folder / file, x, y)
        except GraderError as error:
            raise SettingError(("data",), str(error)) from None
        return np.array([data.x, data.y])


@cache
def _bundled_topic(path: Path) -> Topic:
    return YamlFile(path).validated(Topic)


def load(config: str | Path = "config.yaml") -> Assignment:
    """Read and check an assignment. A refusal lists every error that can be seen."""
    path = Path(config)
    if not path.is_file():
        raise GraderError(
            f"There is no file {path}. Go to the assignment's folder, name its config with "
            "--config, or start one with `grader init DIR`."
        )
    file, bank = YamlFile(path), FileBank(path.parent)
    settings, malformed = file.salvaged(Config)
    messages = [file.explain(error) for error in malformed]
    try:
        if bank.topics and settings:
            assignment = resolve(settings, bank, path)
            if not messages:
                return assignment
    except SettingErrors as found:
        messages += [
            (bank if error.topic else file).explain(error)
            for error in found.errors
            if error.topic or not any(_may_follow(error, cause) for cause in malformed)
        ]
    except GraderError as error:
        messages.append(str(error))
    raise GraderError(report(messages))


def _own_files(assignment: Assignment) -> list[Path]:
    bank = FileBank(assignment.path.parent)
    return [path for kind in ("topics", "scenarios") for path in bank.own(kind).values()]


def files_of(assignment: Assignment) -> list[Path]:
    """All that loading it reads: the config, data files, and the instructor's own bank."""
    tables = {problem.settings.data for problem in assignment.problems} - {"", "published"}
    data = (assignment.path.parent / name for name in sorted(tables))
    return [assignment.path, *data, *_own_files(assignment)]


def locate(assignment: Assignment, text: str) -> str:
    """The file and line of the config's, or the instructor's own bank's, most similar value."""
    places: dict[str, str] = {}
    for path in [*_own_files(assignment), assignment.path]:
        with suppress(GraderError):
            file = YamlFile(path)
            places |= {value: file.where(place) for value, place in file.texts().items()}
    near = [text] if text in places else get_close_matches(text, places, n=1)
    return places[near[0]] if near else str(assignment.path)


def _may_follow(error: SettingError, cause: SettingError) -> bool:
    """Whether an error may only be the echo of a malformed setting, which was passed over."""
    if error.place[:2] != cause.place[:2]:
        return False
    if "ask" in cause.place:
        return "ask" in error.place and cause.place[3:4] <= error.place[3:4]
    return len(error.place) < 4 and error.place[2:] != ("scenario",)
