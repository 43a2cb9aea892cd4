"""Where the files go from a backup that release 0.3.0 made."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.files.yaml_file import YamlFile
from grader.jobs.upgrade import stores
from grader.record.folder import RecordFolder


def old_places(
    members: Mapping[str, bytes], configs: Sequence[Path]
) -> tuple[RecordFolder, list[Path], dict[Path, bytes]]:
    """Each assignment's files go beside its config, or else into a folder named for it."""
    ids = {name.partition("/")[0] for name in members if "/" in name}
    here = configs[0].resolve().parent
    homes = {id: here if len(ids) == 1 else here / id for id in ids}
    homes |= {_id_in(config): config.resolve().parent for config in configs if config.exists()}
    files = {
        homes[id] / rest: content
        for name, content in members.items()
        for id, _, rest in [name.partition("/")]
        if rest
    }
    first = configs[0] if configs[0].exists() else homes[min(ids)] / "config.yaml"
    # Of each assignment's files, the config came first.
    names = {name.partition("/")[0]: name.partition("/")[2] for name in reversed(list(members))}
    return stores.record_folder(first), [homes[id] / names[id] for id in sorted(ids)], files


def _id_in(config: Path) -> str:
    places = {place: text for text, place in YamlFile(config).texts().items()}
    return places.get(("id",), "")
