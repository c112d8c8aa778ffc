"""Find where the whole images of an interrupted result file end.

A block is whole if another follows it. The last block has no end mark, so it counts as whole once
it has a line for each of the image's queries. That rule is wrong for a block that leaves queries
out or goes on after the last one. The byte range of such a block is therefore noted, before the
block is written, in a hidden journal beside the file. Most runs never need one.
"""

from __future__ import annotations

import mmap
import os
import re
from collections import Counter
from collections.abc import Callable, Container
from pathlib import Path

from twinbench.core.errors import InputError
from twinbench.formats.output import write_whole

_JOURNAL_HEADER = b"twinbench-blocks 1\n"
_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?\s*")
_HEADER = re.compile(rb"(\d+)[ \t]*:[ \t\r]*\n")
# A power cut can leave zero bytes where the last writes should be.
_CUT_HEADER = re.compile(rb"(?:\d+[ \t]*:?[ \t\r]*)?\0*\Z")


def journal_of(path: Path) -> Path:
    """Return the path of a result file's journal."""
    return path.with_name(f".{path.name}.blocks")


def note_block(path: Path, start: int, end: int, written: list[int], asked: list[int]) -> None:
    """Note a block that is about to be written, if its lines would not show where it ends."""
    if _covers(written, asked) and not (written and _covers(written[:-1], asked)):
        return
    with journal_of(path).open("ab") as journal:
        journal.write((b"" if journal.tell() else _JOURNAL_HEADER) + b"%d %d\n" % (start, end))


def keep_whole_blocks(
    path: Path, known_images: Container[str], asked_of: Callable[[int], list[int]]
) -> set[int]:
    """Cut a half-written last block off a non-empty file, and return the images that stay."""
    noted_ends = _read_journal(path)
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
        starts, images = _find_blocks(path, text, known_images)
        size, start = len(text), starts[-1]
        last_block = text[start:].rstrip(b"\0")
    end = start + len(last_block)
    if len(images) < len(starts):
        end = start
    elif not _is_whole(last_block, noted_ends.get(start, 0) - start, asked_of(images[-1])):
        end = start
        images.pop()

    # The file is cut first: its last block may be half-written only while the journal says so.
    if end < size:
        os.truncate(path, end)
    if journal_of(path).exists():
        kept = b"".join(b"%d %d\n" % span for span in noted_ends.items() if span[1] <= end)
        write_whole(journal_of(path), _JOURNAL_HEADER + kept)
    return set(images)


def _find_blocks(
    path: Path, text: mmap.mmap, known_images: Container[str]
) -> tuple[list[int], list[int]]:
    """Return each block's offset and image. A last block cut within its header has no image."""
    preamble = _PREAMBLE.match(text)
    first = preamble.end() if preamble else 0
    starts = [first, *(found.end() - 1 for found in re.compile(rb"\n\d").finditer(text, first))]
    images = []
    for start in starts:
        header = _HEADER.match(text, start)
        if header is None and _CUT_HEADER.match(text, start):
            break
        if header is None or str(int(header[1])) not in known_images:
            raise InputError(
                "nlvd:resume",
                f"Cannot resume {path}: the line at byte {start} is not the header of an image "
                "in this subset. Check the subset and that the file is UTF-8, or use another "
                "title. The file is unchanged.",
            )
        images.append(int(header[1]))
    return starts, images


def _is_whole(block: bytes, noted_length: int, asked: list[int]) -> bool:
    if noted_length >= len(block):
        return noted_length == len(block)
    written = [int(id_) for id_ in re.findall(rb"\n[ \t]+(\d+)[ \t]*:", block)]
    return block.endswith(b"\n") and _covers(written, asked)


def _covers(written: list[int], asked: list[int]) -> bool:
    return written == asked or (len(written) >= len(asked) and Counter(written) >= Counter(asked))


def _read_journal(path: Path) -> dict[int, int]:
    journal = journal_of(path)
    content = journal.read_bytes() if journal.is_file() else b""
    if not content.startswith(_JOURNAL_HEADER):
        return {}
    return {int(start): int(end) for start, end in re.findall(rb"(\d+) (\d+)\n", content)}
