"""Take the annotation files out of a tar or zip archive, wherever they lie in it.

A member's path only says which known file it is. It never says where to write.
"""

from __future__ import annotations

import filecmp
import io
import re
from collections.abc import Generator
from contextlib import closing
from functools import partial
from pathlib import Path

from twinbench.core.errors import InputError
from twinbench.core.progress import progress
from twinbench.formats.archives import Member, Rules, members
from twinbench.formats.compression import CountedFile

MOST_ARCHIVE_BYTES = 8 << 30
MOST_UNPACKED_BYTES = 32 << 30
MOST_MEMBERS = 10_000
MOST_HEADER_BYTES = 1 << 20

_ANNOTATION_FILE = re.compile(
    r"(((train|val|test|unused)_)?region_description|subset_splits|level[12]_im2p|freq|meteor)"
    r"\.(json|mat)"
)


def unpack_annotations(archive: Path, folder: Path, source: str) -> None:
    """Write the archive's annotation files straight into `folder`. Messages call it `source`."""
    taken: dict[str, str] = {}
    with closing(_checked_members(archive, source)) as entries:
        for member in entries:
            name = member.path.rpartition("/")[2].lower()
            if not _ANNOTATION_FILE.fullmatch(name):
                continue
            if member.is_link:
                message = f"{source}: {member.path!r} is a link or device. Pack the file itself."
                raise InputError("archive:member", message)
            if name in taken:
                _require_same(member, folder / name, taken[name], source)
            else:
                _copy(member, folder / name)
                taken[name] = member.path


def require_small_archive(size: int, source: str) -> None:
    """Refuse an archive of more than MOST_ARCHIVE_BYTES."""
    if size > MOST_ARCHIVE_BYTES:
        raise _past_limit(source, f"is larger than {MOST_ARCHIVE_BYTES >> 30} GiB")


def _checked_members(archive: Path, source: str) -> Generator[Member, None, None]:
    """Yield the members, but refuse from its header one that would pass a limit."""
    errors = partial(_past_limit, source), partial(_damaged, source)
    rules = Rules(source, MOST_UNPACKED_BYTES, MOST_HEADER_BYTES, MOST_MEMBERS, *errors)
    try:
        size, unpacked = archive.stat().st_size, 0
        require_small_archive(size, source)
        with (
            progress("Unpacking", size) as advance,
            io.BufferedReader(CountedFile(archive, advance)) as file,
        ):
            if file.peek().lstrip().lower().startswith((b"<!doctype", b"<html")):
                message = f"{source} is a web page, not an archive. Look at it in a browser."
                raise InputError("archive:damaged", message)
            for member in members(file, rules):
                unpacked += max(member.size, 0)
                rules.check_size(size, unpacked)
                yield member
    except OSError as error:
        raise InputError("file:read", f"Cannot read {source}: {error.strerror}.") from None


def _past_limit(source: str, fault: str) -> InputError:
    message = f"{source} {fault}, which is the limit. Check that it is the annotation archive."
    return InputError("archive:limit", message)


def _damaged(source: str, fault: str) -> InputError:
    message = f"{source} is cut short, damaged, or no tar or zip archive ({fault})."
    return InputError("archive:damaged", f"{message} Fetch it again.")


def _copy(member: Member, target: Path) -> None:
    with target.open("xb") as file:
        file.writelines(member.pieces)


def _require_same(member: Member, first: Path, first_path: str, source: str) -> None:
    second = first.with_name(f"{first.name}.second")
    _copy(member, second)
    filecmp.clear_cache()
    if not filecmp.cmp(first, second, shallow=False):
        raise InputError(
            "archive:member",
            f"{source} holds both {first_path!r} and {member.path!r}, which differ. Unpack it "
            "yourself and keep the set that you want.",
        )
    second.unlink()
