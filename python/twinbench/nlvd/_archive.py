"""Take the annotation files out of a tar or zip archive, wherever they lie in it.

A member's path only says which known file it is. It never says where to write.
"""

from __future__ import annotations

import bz2
import filecmp
import gzip
import io
import lzma
import os
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

from twinbench.core.errors import InputError
from twinbench.core.progress import Advance, progress
from twinbench.formats.compression import check_expansion

MOST_ARCHIVE_BYTES = 8 << 30
MOST_UNPACKED_BYTES = 32 << 30
MOST_MEMBERS = 10_000

_PIECE_BYTES = 1 << 20
_ANNOTATION_FILE = re.compile(
    r"(((train|val|test|unused)_)?region_description|subset_splits|level[12]_im2p|freq|meteor)"
    r"\.(json|mat)"
)
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
# zipfile raises RuntimeError for a password or an unknown method.
_DAMAGE = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(OSError, EOFError, ValueError, RuntimeError, OverflowError, IndexError),
)


@dataclass(frozen=True)
class _Member:
    path: str
    size: int
    is_link: bool  # or anything else that is neither a plain file nor a folder
    open: Callable[[], Any]


def unpack_annotations(archive: Path, folder: Path, source: str) -> None:
    """Write the archive's annotation files straight into `folder`. Messages call it `source`."""
    with _reading(source):
        size = archive.stat().st_size
    require_small_archive(size, source)
    taken: dict[str, str] = {}
    unpacked = 0
    with (
        progress("Unpacking", size) as advance,
        closing(_members(archive, source, advance)) as members,
    ):
        for count, member in enumerate(members, 1):
            unpacked += max(member.size, 0)
            if count > MOST_MEMBERS:
                raise _past_limit(source, f"has more than {MOST_MEMBERS:,} members")
            _require_small_content(size, unpacked, source)
            name = re.split(r"[/\\]", member.path)[-1].lower()
            if not _ANNOTATION_FILE.fullmatch(name):
                continue
            if member.is_link:
                message = f"{source}: {member.path!r} is a link or device. Pack the file itself."
                raise InputError("archive:member", message)
            if name in taken:
                _require_same(member, folder / name, taken[name], source)
            else:
                _copy(member, folder / name, source)
                taken[name] = member.path


def require_small_archive(size: int, source: str) -> None:
    """Refuse an archive of more than MOST_ARCHIVE_BYTES."""
    if size > MOST_ARCHIVE_BYTES:
        raise _past_limit(source, f"is larger than {MOST_ARCHIVE_BYTES >> 30} GiB")


def _require_small_content(packed: int, unpacked: int, source: str) -> None:
    check_expansion(packed, unpacked, source)
    if unpacked > MOST_UNPACKED_BYTES:
        raise _past_limit(source, f"unpacks to more than {MOST_UNPACKED_BYTES >> 30} GiB")


def _past_limit(source: str, fault: str) -> InputError:
    message = f"{source} {fault}, which is the limit. Check that it is the annotation archive."
    return InputError("archive:limit", message)


def _copy(member: _Member, target: Path, source: str) -> None:
    with target.open("xb") as file, closing(_pieces(member, source)) as pieces:
        file.writelines(pieces)


def _pieces(member: _Member, source: str) -> Generator[bytes, None, None]:
    # As a generator this sees only faults of reading, so a full disk is not taken for damage.
    with _reading(source), member.open() as stream:
        yield from iter(partial(stream.read, _PIECE_BYTES), b"")


def _require_same(member: _Member, first: Path, first_path: str, source: str) -> None:
    second = first.with_name(f"{first.name}.second")
    _copy(member, second, source)
    filecmp.clear_cache()
    if not filecmp.cmp(first, second, shallow=False):
        raise InputError(
            "archive:member",
            f"{source} holds both {first_path!r} and {member.path!r}, which differ. Unpack it "
            "yourself and keep the set that you want.",
        )
    second.unlink()


@contextmanager
def _reading(source: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        if isinstance(error, PermissionError):
            raise InputError("file:read", f"Cannot read {source}: {error.strerror}.") from None
        message = f"{source} is cut short, damaged, or no tar or zip archive ({error})."
        raise InputError("archive:damaged", f"{message} Fetch it again.") from None


def _members(archive: Path, source: str, advance: Advance) -> Generator[_Member, None, None]:
    with _reading(source), _CountedFile(archive, advance) as file:
        start = file.read(512)
        file.seek(0)
        if start.lstrip().lower().startswith((b"<!doctype", b"<html")):
            message = f"{source} is a web page, not an archive. Look at it in a browser."
            raise InputError("archive:damaged", message)
        yield from _zip_members(file) if start[:4] == b"PK\3\4" else _tar_members(file, source)


def _zip_members(file: IO[bytes]) -> Iterator[_Member]:
    with zipfile.ZipFile(file) as archive:
        for info in archive.infolist():
            is_link = stat.S_ISLNK(info.external_attr >> 16)
            yield _Member(info.filename, info.file_size, is_link, partial(archive.open, info))


def _tar_members(file: IO[bytes], source: str) -> Iterator[_Member]:
    start = file.read(8)
    file.seek(0)
    opener = next((f for magic, f in _DECOMPRESSORS.items() if start.startswith(magic)), None)
    with opener(file) if opener else file as content:
        stream = _BoundedStream(content, os.fstat(file.fileno()).st_size, source)
        with tarfile.open(fileobj=cast(IO[bytes], stream), mode="r:", encoding="utf-8") as archive:
            for info in archive:
                path = f"{info.name}/" if info.isdir() else info.name
                open_member = partial(archive.extractfile, info)
                yield _Member(path, info.size, not info.isfile(), open_member)
        # tarfile takes a cut or damaged header for the end, and stops short of gzip's checksum.
        padding = 0
        while piece := stream.read(_PIECE_BYTES):
            padding += len(piece)
            if piece.strip(b"\0"):
                raise tarfile.ReadError("a member's header is unreadable")
        if not padding:
            raise tarfile.ReadError("its end is missing")


class _CountedFile(io.FileIO):
    """A file that reports how much of it has been read."""

    def __init__(self, path: Path, advance: Advance) -> None:
        super().__init__(path)
        self._advance = advance

    def read(self, size: int | None = -1, /) -> bytes:
        piece = super().read(size)
        self._advance(len(piece))
        return piece


class _BoundedStream:
    """Holds to the limits what tarfile reads for itself: it loads a header of any stated size."""

    def __init__(self, stream: IO[bytes], packed: int, source: str) -> None:
        self._stream, self._packed, self._source = stream, packed, source
        self.seek, self.tell = stream.seek, stream.tell

    def seekable(self) -> bool:
        return True

    def read(self, size: int) -> bytes:
        if not 0 <= size <= _PIECE_BYTES:
            raise _past_limit(self._source, f"has a header of more than {_PIECE_BYTES >> 20} MiB")
        _require_small_content(self._packed, self.tell(), self._source)
        return self._stream.read(size)
