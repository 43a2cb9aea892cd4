"""Restores a backup that release 0.3.0 made."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from grader.errors import GraderError
from grader.files.config import load
from grader.files.yaml_file import YamlFile
from grader.jobs.backup import emptied, put_back
from grader.jobs.opening import opened
from grader.jobs.upgrade import site, stores
from grader.record.folder import RecordFolder


def restore_old_backup(
    source: Path, members: Mapping[str, bytes], configs: Sequence[Path], url: str
) -> tuple[list[Path], int]:
    """Each assignment's files go beside its config, or else into a folder named for it."""
    try:
        rows = site.from_backup(members[stores.OLD_ROWS])
    except ValueError, KeyError:
        raise GraderError(f"{source} is damaged, or was not made by `grader backup`.") from None
    ids = list(dict.fromkeys(name.partition("/")[0] for name in members if "/" in name))
    here = configs[0].resolve().parent
    homes = {id: here if len(ids) == 1 else here / id for id in ids}
    homes |= {_id_in(config): config.resolve().parent for config in configs if config.exists()}
    files = {
        homes[id] / rest: content
        for name, content in members.items()
        for id, _, rest in [name.partition("/")]
        if rest
    }
    folder = stores.record_folder(configs[0] if configs[0].exists() else homes[min(ids)] / "config")
    with emptied(folder, url):
        site.take_over_site(rows)
        put_back(files)
    for home in set(homes.values()):
        RecordFolder(home / RecordFolder.NAME).point_to(folder)
    found = [path for path in files if path.suffix in (".yaml", ".yml") and _id_in(path) in ids]
    for config in found:
        # One that needs a file which such backups lacked is taken over when that is put back.
        with suppress(GraderError), opened([load(config)]):
            pass
    return found, len(rows["web.attempt"])


def _id_in(config: Path) -> str:
    places = {place: text for text, place in YamlFile(config).texts().items()}
    return places.get(("id",), "")
