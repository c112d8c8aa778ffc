"""Read the files of a .tar.gz, .tgz, .tar or .zip in memory. Nothing is ever unpacked to disk."""

from __future__ import annotations

import gzip
import io
import stat
import tarfile
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.formats.compression import check_expansion
from twinbench.formats.files import PathLike
from twinbench.formats.folders import is_litter

MOST_BYTES = limit("archive_bytes")
MOST_MEMBERS = limit("archive_members")


@dataclass(frozen=True)
class Member:
    """A file in an archive. `content` is None for a link, which is never followed."""

    path: str
    content: bytes | None


def read_archive(path: PathLike, ending: str) -> tuple[list[Member], str]:
    """Return the members whose names end in `ending`, in byte order, and the archive's kind.

    The kind, ``tar.gz``, ``tar`` or ``zip``, is told from the content. The letter case of the
    ending does not matter, and hidden names and __MACOSX are left out.
    """
    try:
        with Path(path).open("rb") as file:
            _check_size(path, Path(path).stat().st_size)
            data = file.read(MOST_BYTES)
    except (FileNotFoundError, NotADirectoryError):
        message = f"There is no file or folder {path}. Check the path."
        raise InputError("file:missing", message) from None
    except OSError as error:
        raise InputError("file:read", f"Cannot read {path}: {error.strerror}.") from None

    kind = {b"\x1f\x8b": "tar.gz", b"PK": "zip"}.get(data[:2], "tar")
    kind = "tar" if data[257:262] == b"ustar" and kind == "zip" and data[2] > 7 else kind
    try:
        if kind == "tar.gz":
            data = _inflate(data, path)
        members = (_zip_members if kind == "zip" else _tar_members)(data, ending, path)
    except InputError:
        raise
    except (
        OSError,
        EOFError,
        ValueError,
        RuntimeError,
        zlib.error,
        tarfile.TarError,
        zipfile.BadZipFile,
    ):
        raise _damaged(path) from None
    return sorted(members, key=lambda member: member.path), kind


def _inflate(data: bytes, path: PathLike) -> bytes:
    inflated = io.BytesIO()
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
        while piece := file.read(1 << 20):
            inflated.write(piece)
            check_expansion(len(data), inflated.tell(), path)
            _check_size(path, inflated.tell())
    return inflated.getvalue()


def _tar_members(data: bytes, ending: str, path: PathLike) -> list[Member]:
    members = []
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:", errors="replace") as archive:
        for seen, entry in enumerate(archive, 1):
            _check_size(path, 0, seen)
            name = entry.name.replace("\\", "/")
            if entry.issparse():
                raise _damaged(path)
            if _is_wanted(name, ending) and not entry.isdir():
                content = data[entry.offset_data : entry.offset_data + entry.size]
                members.append(Member(name, content if entry.isreg() else None))
        # tarfile takes a damaged or missing header for the end of the archive.
        if data[archive.offset : archive.offset + 512] != bytes(512):
            raise _damaged(path)
    return members


def _zip_members(data: bytes, ending: str, path: PathLike) -> list[Member]:
    members = []
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = [e for e in archive.infolist() if _is_wanted(_zip_name(e), ending)]
        unpacked = sum(entry.file_size for entry in entries)
        check_expansion(len(data), unpacked, path)
        _check_size(path, unpacked, len(archive.infolist()))
        for entry in entries:
            if stat.S_ISLNK(entry.external_attr >> 16):
                members.append(Member(_zip_name(entry), None))
                continue
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise _damaged(path)
            with archive.open(entry) as file:
                members.append(Member(_zip_name(entry), file.read(entry.file_size + 1)))
    return members


def _zip_name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename.replace("\\", "/")
    if not entry.flag_bits & 0x800:
        # macOS and Info-ZIP write UTF-8 without setting the flag that says so.
        with suppress(UnicodeError):
            return name.encode("cp437").decode()
    return name


def _is_wanted(name: str, ending: str) -> bool:
    return name.lower().endswith(ending.lower()) and not any(map(is_litter, name.split("/")))


def _check_size(path: PathLike, size: int, members: int = 0) -> None:
    if size > MOST_BYTES or members > MOST_MEMBERS:
        message = (
            f"{path} holds over {MOST_BYTES >> 20} MiB or {MOST_MEMBERS} files, the limit for an"
            " archive. Unpack it, and give the folder."
        )
        raise InputError("archive:size", message)


def _damaged(path: PathLike) -> InputError:
    message = (
        f"{path} is not a .tar.gz, .tar or .zip that can be read: it may be cut short, encrypted"
        " or of another kind. Give the folder that holds the files."
    )
    return InputError("archive:damaged", message)
