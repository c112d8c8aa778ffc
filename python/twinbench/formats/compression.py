"""Undo gzip, within the limit on how far a file may expand."""

from __future__ import annotations

import io
import os
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, BinaryIO

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.formats.files import PathLike, require_file

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

PIECE_BYTES = 1 << 20
GZIP_MARK = b"\x1f\x8b"

_SAMPLE_BYTES = 4096
_SUSPECT_RATIO = 20


class CountedFile(io.FileIO):
    """A file or pipe that counts the bytes that an `io.BufferedReader` takes from it."""

    def __init__(self, path: PathLike, on_read: Callable[[int], None] | None = None) -> None:
        super().__init__(path)
        self.count = 0
        self._on_read = on_read

    def readinto(self, buffer: WriteableBuffer, /) -> int:
        """Fill `buffer`, and tell `on_read` how many bytes that took."""
        count = super().readinto(buffer) or 0
        self.count += count
        if self._on_read:
            self._on_read(count)
        return count


def read_pieces(path: PathLike, on_gzip: Callable[[], None] | None = None) -> Iterator[bytes]:
    """Yield a file's bytes with any gzip undone, which is told by the content and not the name.

    `on_gzip` is called once all of a gzip file has been read, so never for a damaged one.
    """
    require_file(path)
    try:
        with CountedFile(path) as raw, io.BufferedReader(raw) as file:
            if not file.peek(2).startswith(GZIP_MARK):
                yield from iter(partial(file.read, PIECE_BYTES), b"")
                return
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe
            may_look_ahead = size > 0
            for piece in inflated(_gzip_content(file), lambda: max(size, raw.count), path):
                # Inflating is far quicker than what the caller does with the text. So a file that
                # may be past the limit is measured first, which an ordinary one is spared.
                if may_look_ahead and _is_repetitive(piece):
                    may_look_ahead = False
                    with Path(path).open("rb") as again:
                        for _ in inflated(_gzip_content(again), lambda: size, path):
                            pass
                yield piece
            if on_gzip:
                on_gzip()
    except OSError as error:
        raise InputError("file:read", f"Cannot read {path}: {error.strerror}.") from None


def inflated(content: IO[bytes], packed: Callable[[], int], source: object) -> Iterator[bytes]:
    """Yield in pieces, and then close, the `content` of a compressed file of `packed()` bytes."""
    unpacked = 0
    try:
        with content:
            while piece := content.read(PIECE_BYTES):
                unpacked += len(piece)
                check_expansion(packed(), unpacked, source)
                yield piece
    except (InputError, MemoryError):
        raise
    except Exception:  # The inflaters' errors share no narrower class.
        message = f"{source} is compressed, but cut short or damaged. Copy it again."
        raise InputError("archive:damaged", message) from None


def check_expansion(packed: int, unpacked: int, source: object) -> None:
    """Refuse compressed data that has grown far more than text or images do."""
    if unpacked > max(limit("small_unpacked_bytes"), limit("expansion_ratio") * packed):
        message = (
            f"{source} expands to over {limit('expansion_ratio')} times its size, which is the"
            " limit. If it really is your data, unpack it yourself."
        )
        raise InputError("archive:size", message)


def _gzip_content(file: BinaryIO) -> IO[bytes]:
    from xopen import xopen

    return xopen(file, "rb", threads=0, format="gz")


def _is_repetitive(piece: bytes) -> bool:
    sample = piece[:_SAMPLE_BYTES]
    return len(piece) == PIECE_BYTES and _SUSPECT_RATIO * len(zlib.compress(sample, 1)) < len(
        sample
    )
