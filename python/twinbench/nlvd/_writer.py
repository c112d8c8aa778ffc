"""Write a result file, one whole image at a time."""

from __future__ import annotations

import contextlib
import itertools
import logging
import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from twinbench.core.errors import InputError
from twinbench.core.grammar import counted
from twinbench.core.groups import Floats
from twinbench.formats.files import PathLike
from twinbench.formats.writer_lock import WriterLock
from twinbench.nlvd._blocks import format_block
from twinbench.nlvd._resume import journal_of, keep_whole_blocks, note_block
from twinbench.scorers.nlvd.ids import Id

if TYPE_CHECKING:
    from twinbench.nlvd._dataset import NLVDDataset

Detections = Mapping[Any, ArrayLike] | Iterable[ArrayLike]

_log = logging.getLogger("twinbench")

_SAMPLED_SCORES = 10_000


class NLVDTest:
    """The result file ``<test_dir>/level_<level_id>.txt``, open for writing. It supports ``with``.

    `NLVDDataset.create_test` makes one in the usual folder.

    Args:
        dataset: The subset that is being tested.
        test_dir: The folder of the file; it is created if need be.
        level_id: 0, 1 or 2.
        resume: Continue an existing file, after dropping a half-written last image. Otherwise a
            non-empty file is renamed to ``level_<level_id>.txt.bak<number>``.

    Attributes:
        result_path: The path of the result file.
        backup_path: Where the earlier file went, or None.
        is_finished: Whether the file is closed.
        f: The open file.

    Raises:
        InputError: Another process has the file open.
    """

    def __init__(
        self, dataset: NLVDDataset, test_dir: PathLike, level_id: int = 0, *, resume: bool = False
    ) -> None:
        self.dataset = dataset
        self.test_dir = os.fspath(test_dir)
        self.level_id = dataset._ready_level(level_id)
        path = Path(test_dir).expanduser().absolute() / f"level_{self.level_id}.txt"
        self.result_path = str(path)
        self.backup_path: str | None = None
        self._resumed: set[int] = set()
        self._written: set[int] = set()
        self._first_scores = np.empty(0)
        self._warned: set[str] = set()
        self._lock = WriterLock(path)
        try:
            self._prepare(path, resume)
            self.f = path.open("a", encoding="ascii", newline="\n")
        except BaseException as error:
            self._lock.release()
            if not isinstance(error, OSError):
                raise
            raise InputError("file:write", f"Cannot write {path}: {error.strerror}.") from None
        self.is_finished = False

    def text_ids(self, image_id: Id) -> list[int]:
        """Return the text ids to look for in an image at this level."""
        return self.dataset.test_text_ids(image_id, self.level_id)

    def remaining_image_ids(self) -> list[int]:
        """Return the subset's images that the file does not hold yet, in the subset's order."""
        done = self._resumed | self._written
        return [image for image in self.dataset.image_ids if image not in done]

    def set_results(
        self,
        image_id: Id,
        text_ids: Iterable[Id] | Detections | None = None,
        boxes_and_scores: Detections | None = None,
    ) -> None:
        """Check an image's detections, then write and flush all of them or none.

        ``set_results(image_id, text_ids, boxes_and_scores)`` writes a line for each of `text_ids`.
        ``set_results(image_id, boxes_and_scores)`` writes the dict's ids in the order of
        ``self.text_ids(image_id)``, repeats included, and then any others.

        Args:
            image_id: An image of the subset.
            text_ids: The queries that were answered.
            boxes_and_scores: A dict by text id, or a list parallel to the text ids, of n x 5 rows
                ``[y1, x1, y2, x2, score]``: lists, arrays or CPU tensors, best box first.
                Coordinates are 0-based and inclusive. The file gets each plus 1, truncated
                toward zero, and the score with six decimals. If those lose the ranking, as for
                scores near 1e-7, there is one warning.

        Raises:
            KeyError: The image is unknown, or the dict lacks one of `text_ids`.
            ValueError: Rows are not n x 5 finite numbers, or the file is finished.
        """
        if self.is_finished:
            message = f"{self.result_path} is finished. Open it with resume=True to add images."
            raise InputError("nlvd:finished", message)
        answers: Any = boxes_and_scores
        if answers is None:
            text_ids, answers = None, text_ids
        image = int(self.dataset._image_key(image_id))
        if image in self._resumed:
            raise InputError(
                "nlvd:imageDone",
                f"Image {image} is already in {self.result_path} and would count twice. "
                "Loop over remaining_image_ids().",
            )
        asked = self.text_ids(image)
        written, scores, block = format_block(image, asked, text_ids, answers)
        try:
            self.f.flush()
            start = os.fstat(self.f.fileno()).st_size
            note_block(Path(self.result_path), start, start + len(block), written, asked)
            self.f.write(block)
            self.f.flush()
        except BaseException as error:
            # Another block after a half-written one would make that one look whole.
            with contextlib.suppress(OSError):
                self.finish()
            if not isinstance(error, OSError):
                raise
            message = f"Cannot write {self.result_path}: {error.strerror}. Resume it to go on."
            raise InputError("file:write", message) from None
        self._written.add(image)
        if loss := self._lost_ranking(scores):
            self._warn_once("scores", loss)
        if text_ids is not None and isinstance(answers, Mapping) and len(answers) > len({*written}):
            message = f"Image {image}: keys of the dict that are not in text_ids were not written."
            self._warn_once("keys", f"{message} Leave out text_ids to write them all.")

    def finish(self) -> None:
        """Close the file, so that another process may open it. Calling it again does nothing."""
        self.is_finished = True
        with self._lock:
            self.f.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.finish()

    def _lost_ranking(self, scores: Floats) -> str | None:
        """Say if six decimals keep no more than half of the first different scores apart."""
        room = _SAMPLED_SCORES - self._first_scores.size
        if not room or not scores.size:
            return None
        self._first_scores = np.append(self._first_scores, scores[:room])
        given = np.unique(self._first_scores)
        with np.errstate(over="ignore"):
            kept = np.unique(np.floor(given * 1e6 + 0.5)).size
        if 2 * kept > given.size:
            return None
        return (
            f"Six decimals turn {given.size} different scores into {kept}, which loses their"
            " ranking and changes AP. Write scores that lie further apart, such as logarithms or"
            " logits."
        )

    def _warn_once(self, topic: str, message: str) -> None:
        if topic not in self._warned:
            self._warned.add(topic)
            warnings.warn(f"{self.result_path}: {message}", stacklevel=3)

    def _prepare(self, path: Path, resume: bool) -> None:
        has_content = path.is_file() and path.stat().st_size > 0
        if has_content and resume:
            self._resumed = keep_whole_blocks(path, self.dataset._known_images, self.text_ids)
            left, total = len(self.remaining_image_ids()), len(self.dataset.image_ids)
            verb = "remains" if left == 1 else "remain"
            _log.warning("Resuming %s: %d of %s %s.", path, left, counted(total, "image"), verb)
            return
        if has_content:
            self.backup_path = str(_move_to_backup(path))
            _log.warning("The earlier results are kept as %s.", self.backup_path)
        journal_of(path).unlink(missing_ok=True)


def _move_to_backup(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.bak{number}") for number in itertools.count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))


nlvd_test = NLVDTest
