"""Read the files of a tar or zip archive. A member's path never says where to write."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.formats.compression import GZIP_MARK, PIECE_BYTES, check_expansion, inflated
from twinbench.formats.files import PathLike
from twinbench.formats.folders import is_litter

_MARKS = {"zip": b"PK", "tar.gz": GZIP_MARK, "tar.bz2": b"BZh", "tar.xz": b"\xfd7zXZ"}
# xopen would take longer to import than a usual archive of results takes to read.
_OPENERS: dict[str, Callable[..., Any]] = {
    "tar.gz": gzip.open,
    "tar.bz2": bz2.open,
    "tar.xz": lzma.open,
}
# zipfile raises RuntimeError for a password or an unknown method.
_DAMAGE = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(OSError, EOFError, ValueError, RuntimeError, OverflowError, IndexError),
)


@dataclass(frozen=True)
class Rules:
    """The limits on one archive, and its errors, which are given the fault in a few words."""

    source: str
    most_unpacked_bytes: int
    most_header_bytes: int
    most_members: int
    too_large: Callable[[str], InputError]
    damaged: Callable[[str], InputError]

    def check_size(self, packed: int, unpacked: int) -> None:
        """Refuse an archive of `packed` bytes that may not hold `unpacked` bytes."""
        check_expansion(packed, unpacked, self.source)
        if unpacked > self.most_unpacked_bytes:
            raise self.too_large(f"unpacks to more than {self.most_unpacked_bytes / 2**30:g} GiB")


@dataclass(frozen=True)
class Member:
    """An entry of an archive. A folder's path ends in a slash."""

    path: str
    size: int  # as its header says
    is_link: bool  # or anything else that is not a plain file; a link is never followed
    is_unusual: bool  # sparse, or in a zip neither stored nor deflated
    pieces: Iterator[bytes]  # its content, to be read before the next member


def read_archive(path: PathLike, ending: str) -> tuple[list[tuple[str, bytes | None]], str]:
    """Return the files whose names end in `ending`, in byte order, and the archive's kind.

    A file is its path and its content, which is None for a link. The kind, ``tar.gz``, ``tar`` or
    ``zip``, is told from the content; MATLAB reads no other. The letter case of the ending does not
    matter, and hidden names and __MACOSX are left out.
    """
    most, most_members = limit("archive_bytes"), limit("archive_members")
    too_large = InputError(
        "archive:size",
        f"{path} holds over {most >> 20} MiB or {most_members} files, the limit for an archive."
        " Unpack it, and give the folder.",
    )
    damaged = InputError(
        "archive:damaged",
        f"{path} is not a .tar.gz, .tar or .zip that can be read: it may be cut short, encrypted"
        " or of another kind. Give the folder that holds the files.",
    )
    try:
        if Path(path).stat().st_size > most:
            raise too_large
        with Path(path).open("rb") as file:
            data = file.read(most)  # It may be a pipe, in which zipfile cannot seek.
    except (FileNotFoundError, NotADirectoryError):
        message = f"There is no file or folder {path}. Check the path."
        raise InputError("file:missing", message) from None
    except OSError as error:
        raise InputError("file:read", f"Cannot read {path}: {error.strerror}.") from None

    kind = _kind_of(data)
    if kind not in ("tar.gz", "tar", "zip"):
        raise damaged
    rules = Rules(str(path), most, most, most_members, lambda _: too_large, lambda _: damaged)
    files: list[tuple[str, bytes | None]] = []
    unpacked = 0
    with closing(members(io.BytesIO(data), rules)) as entries:
        for member in entries:
            wanted = _is_wanted(member.path, ending)
            if wanted and kind == "zip":
                unpacked += member.size
                rules.check_size(len(data), unpacked)
            if member.is_unusual and (wanted or kind != "zip"):
                raise damaged
            if wanted:
                files.append((member.path, None if member.is_link else b"".join(member.pieces)))
    return sorted(files, key=lambda file: file[0]), kind


def members(file: IO[bytes], rules: Rules) -> Generator[Member, None, None]:
    """Yield the entries of a zip, or of a tar that is plain or compressed with gzip, bzip2 or xz.

    All of a tar is held to the limit on size. A zip unpacks only what is read, so the caller checks
    the size of the members that it wants.
    """
    with _damage_refused(rules):
        kind = _kind_of(file.read(512))
        packed = file.seek(0, io.SEEK_END)
        file.seek(0)
        if kind == "zip":
            entries = _zip_members(file, rules)
        elif kind == "tar":
            entries = _tar_members(iter(partial(file.read, PIECE_BYTES), b""), packed, rules)
        else:
            pieces = inflated(_OPENERS[kind](file), lambda: packed, rules.source)
            entries = _tar_members(pieces, packed, rules)
        for count, member in enumerate(entries, 1):
            if count > rules.most_members:
                raise rules.too_large(f"has more than {rules.most_members:,} members")
            yield member


def _kind_of(start: bytes) -> str:
    # A plain tar starts with its first member's name, which may look like a mark.
    if start[257:262] == b"ustar" and min(start[:3]) >= ord(" "):
        return "tar"
    return next((kind for kind, mark in _MARKS.items() if start.startswith(mark)), "tar")


def _is_wanted(name: str, ending: str) -> bool:
    return name.lower().endswith(ending.lower()) and not any(map(is_litter, name.split("/")))


@contextmanager
def _damage_refused(rules: Rules) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        raise rules.damaged(str(error)) from None


def _content(open_member: Callable[[], IO[bytes] | None], rules: Rules) -> Iterator[bytes]:
    # As a generator this sees only faults of reading, so a full disk is not taken for damage.
    with _damage_refused(rules), cast(IO[bytes], open_member()) as stream:
        yield from iter(partial(stream.read, PIECE_BYTES), b"")


def _zip_members(file: IO[bytes], rules: Rules) -> Iterator[Member]:
    with zipfile.ZipFile(file) as archive:
        for entry in archive.infolist():
            path = entry.filename.replace("\\", "/")
            if not entry.flag_bits & 0x800:
                # macOS and Info-ZIP write UTF-8 without setting the flag that says so.
                with suppress(UnicodeError):
                    path = path.encode("cp437").decode()
            is_link = stat.S_ISLNK(entry.external_attr >> 16)
            is_usual = is_link or entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            pieces = _content(partial(archive.open, entry), rules)
            yield Member(path, entry.file_size, is_link, not is_usual, pieces)


def _tar_members(unpacked: Iterator[bytes], packed: int, rules: Rules) -> Iterator[Member]:
    stream = _TarStream(unpacked, packed, rules)
    file = cast(IO[bytes], stream)
    try:
        with tarfile.open(fileobj=file, mode="r:", encoding="utf-8", errors="replace") as archive:
            for entry in archive:
                path = entry.name.replace("\\", "/") + "/" * entry.isdir()
                pieces = _content(partial(archive.extractfile, entry), rules)
                yield Member(path, entry.size, not entry.isfile(), entry.issparse(), pieces)
    except tarfile.TarError:
        stream.read_to_end()  # A fault of the compression is the likelier cause, so it comes first.
        raise
    # tarfile takes a cut or damaged header for the end, and stops short of gzip's checksum.
    end = stream.last_read
    stream.read_to_end()
    if end != bytes(512):
        raise rules.damaged("a member's header is unreadable" if end else "its end is missing")


class _TarStream:
    """Pieces as a file that only moves forward, and holds to the limits what tarfile reads."""

    def __init__(self, pieces: Iterator[bytes], packed: int, rules: Rules) -> None:
        self._pieces, self._packed, self._rules = pieces, packed, rules
        self._piece, self._piece_start = b"", 0
        self._position = 0
        self.last_read = b""

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        if position < self._position:
            raise tarfile.ReadError("a member's size is negative")
        self._position = position

    def read(self, size: int) -> bytes:
        parts, first = [], self._position
        while self._position < first + size:
            start = self._position - self._piece_start
            if start < len(self._piece):
                parts.append(self._piece[start : first + size - self._piece_start])
                self._position += len(parts[-1])
            elif not self._next_piece():
                break
            # Content is read a piece at a time, but tarfile loads a header of any stated size.
            if self._position - first > (most := self._rules.most_header_bytes):
                raise self._rules.too_large(f"has a header of more than {most >> 20} MiB")
        self.last_read = b"".join(parts)
        return self.last_read

    def read_to_end(self) -> None:
        while self._next_piece():
            pass

    def _next_piece(self) -> bool:
        self._piece_start += len(self._piece)
        self._piece = next(self._pieces, b"")
        self._rules.check_size(self._packed, self._piece_start + len(self._piece))
        return bool(self._piece)
