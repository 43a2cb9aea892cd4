"""Files that people hand us, and the limits on their size."""

import io
import lzma
import math
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from grader.errors import GraderError

MAX_BYTES = 200_000_000
MAX_UNZIPPED_BYTES = 500_000_000
MAX_MEMBERS = 50_000
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(RuntimeError, EOFError, OSError, ValueError, OverflowError),
)
"""zipfile passes on whatever its seeks and decompressors raise."""
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    """For messages only: never a path to write to."""
    data: bytes

    @classmethod
    def read(cls, path: Path) -> Upload:
        try:
            if path.stat().st_size > MAX_BYTES:
                raise GraderError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB. Split it.")
            return cls(path.name, path.read_bytes())
        except OSError as error:
            raise GraderError(f"{path} cannot be read: {error.strerror}.") from error

    @property
    def is_zip(self) -> bool:
        return self.data.startswith(b"PK\x03\x04")

    def text(self) -> str:
        readings = from_bytes(self.data, cp_isolation=_ENCODINGS, threshold=math.inf)
        # The library's own favourite can be Windows-1252 for UTF-8 with a lone minus sign.
        match = min(readings, key=lambda m: "utf_8" not in m.could_be_from_charset, default=None)
        if match is None:
            raise GraderError(
                f"{self.name} is not text in an encoding that can be read. "
                "Save it as 'CSV UTF-8' or as an Excel workbook."
            )
        return str(match)

    def members(self, suffixes: tuple[str, ...] = ("",)) -> Iterator[Upload]:
        """A zip's files, in memory. Those with other suffixes come without their content."""
        try:
            with zipfile.ZipFile(io.BytesIO(self.data)) as archive:
                entries = [e for e in archive.infolist() if e.filename and not e.is_dir()]
                size = sum(entry.file_size for entry in entries)
                if len(entries) > MAX_MEMBERS or size > MAX_UNZIPPED_BYTES:
                    raise GraderError(
                        f"{self.name} unzips to more than the limit of {MAX_MEMBERS:,} files or "
                        f"{MAX_UNZIPPED_BYTES // 10**6} MB. Split it up."
                    )
                for entry in entries:
                    wanted = entry.filename.lower().endswith(suffixes)
                    with archive.open(entry) as file:
                        # Reading with a size stops a member that understates its own.
                        yield Upload(entry.filename, file.read(entry.file_size if wanted else 0))
        except _DAMAGE as error:
            raise GraderError(
                f"{self.name} is damaged or has a password ({error}). Download or save it again."
            ) from error
