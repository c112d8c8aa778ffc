"""Turn RefCOCO's original files into the records that both languages read."""

from __future__ import annotations

import io
import pickle
import re
from collections import defaultdict
from pathlib import Path
from typing import Any, NoReturn

import orjson

from twinbench.core.errors import InputError
from twinbench.core.run import Run
from twinbench.formats.compression import read_pieces
from twinbench.formats.files import PathLike
from twinbench.formats.json import read_json
from twinbench.formats.output import write_whole
from twinbench.formats.records import RecordList
from twinbench.kit.boxes import corners

_CAUSE = "refcoco:refs"


class _PlainUnpickler(pickle.Unpickler):
    """Builds lists, dicts, text and numbers. A pickle can run code only by naming a class."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"it asks for {module}.{name}, which was not loaded")


def convert_refcoco(refs: PathLike, instances: PathLike, output: PathLike) -> list[Path]:
    """Write the ground truth of RefCOCO, RefCOCO+ or RefCOCOg as one JSON Lines file a split.

    Each sentence becomes a record with its ``sent_id`` as ``id``, and with ``image``, ``sent``,
    ``width``, ``height`` and ``bbox``: ``[x1, y1, x2, y2]`` in pixels from 0.

    Args:
        refs: ``refs(unc).p``, ``refs(umd).p`` or ``refs(google).p``. Nothing in it is run.
        instances: The ``instances.json`` beside it.
        output: The folder for ``SPLIT.jsonl``. Files of those names are replaced.

    Returns:
        The files that were written.

    Raises:
        InputError: The pickle holds more than plain data, or the files are faulty or do not belong
            together (``refcoco:refs``). Nothing is written then.
    """
    run, listed = Run.of("refcoco"), _plain_data(refs)
    references = RecordList(listed, str(refs), "reference", _CAUSE, run)
    splits = references.texts("split")
    ann_ids, image_ids = references.ids("ann_id").tolist(), references.ids("image_id").tolist()
    boxes, images = _read_instances(instances, run)

    files: defaultdict[str, list[bytes]] = defaultdict(list)
    seen: set[int] = set()
    for row, reference in enumerate(listed):
        place = f"{refs}: reference {row + 1} (counting from 1)"
        if not re.fullmatch(r"[A-Za-z0-9_+-]{1,100}", splits[row]):
            raise InputError(_CAUSE, f"{place} needs a split that can name a file, such as val.")
        if ann_ids[row] not in boxes or image_ids[row] not in images:
            lacking = f"annotation {ann_ids[row]} of image {image_ids[row]}"
            message = f"{place} is for {lacking}, which {instances} lacks."
            raise InputError(_CAUSE, f"{message} Give the instances.json of the same data set.")
        for sent_id, sent in _sentences(reference.get("sentences"), place):
            if sent_id in seen:
                raise InputError(_CAUSE, f"{place} repeats the sent_id {sent_id}.")
            seen.add(sent_id)
            record = {"id": sent_id, "sent": sent, "bbox": boxes[ann_ids[row]]}
            files[splits[row]].append(orjson.dumps(record | images[image_ids[row]]) + b"\n")
    if not files:
        raise InputError(_CAUSE, f"{refs} has no sentences.")

    paths = [Path(output, f"{split}.jsonl") for split in files]
    for path, lines in zip(paths, files.values(), strict=True):
        write_whole(path, b"".join(lines))
    return paths


def _plain_data(path: PathLike) -> Any:
    data = io.BytesIO(b"".join(read_pieces(path, lambda: None)))
    try:
        # Python 2 wrote these files, and its text is bytes.
        return _PlainUnpickler(data, encoding="latin1").load()
    except Exception as error:  # A damaged pickle can raise an error of any kind.
        message = f"{path} is not a pickle of plain data, as refs(unc).p is: {error}."
        raise InputError(_CAUSE, message) from None


def _read_instances(
    path: PathLike, run: Run
) -> tuple[dict[int, list[float]], dict[int, dict[str, Any]]]:
    """Return each annotation's corners, and each image's part of a record, by their ids."""
    content = read_json(path)
    if not (isinstance(content, dict) and content.keys() >= {"images", "annotations"}):
        raise InputError(_CAUSE, f"{path} is not COCO JSON, with images and annotations.")
    annotations = RecordList(content["annotations"], str(path), "annotation", _CAUSE, run)
    images = RecordList(content["images"], str(path), "image", _CAUSE, run)
    boxes = corners(annotations.matrix("bbox", 4)).tolist()
    columns = images.texts("file_name"), images.ids("width").tolist(), images.ids("height").tolist()
    parts = [{"image": n, "width": w, "height": h} for n, w, h in zip(*columns, strict=True)]
    return (
        dict(zip(annotations.ids("id", distinct=True).tolist(), boxes, strict=True)),
        dict(zip(images.ids("id", distinct=True).tolist(), parts, strict=True)),
    )


def _sentences(given: object, place: str) -> list[tuple[int, str]]:
    if isinstance(given, list) and all(isinstance(one, dict) for one in given):
        pairs = [(one.get("sent_id"), one.get("sent")) for one in given]
        if all(type(n) is int and abs(n) < 2**53 and type(text) is str for n, text in pairs):
            # JSON text cannot hold half of a surrogate pair.
            return [(n, text.encode(errors="replace").decode()) for n, text in pairs]
    message = f"{place} needs a list of sentences, each with a whole sent_id and a text sent."
    raise InputError(_CAUSE, message)
