"""The toolbox folder, which holds ``annotations/``, ``images/`` and ``results/``."""

from __future__ import annotations

import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from twinbench.core.errors import InputError
from twinbench.core.paths import CHECKOUT
from twinbench.formats.files import PathLike, is_folder
from twinbench.scorers.nlvd.annotations import missing_data


def toolbox_root(root: PathLike | None = None) -> Path:
    """Return `root`, else TWINBENCH_ROOT, else "." if it has annotations, else the checkout.

    The path is absolute, so that it outlives a change of the current folder.
    """
    chosen = root or os.environ.get("TWINBENCH_ROOT")
    if chosen:
        return Path(chosen).expanduser().absolute()
    if CHECKOUT is None or is_folder("annotations"):
        return Path.cwd()
    return CHECKOUT


def annotation_folder(root: PathLike | None, dataset: str) -> Path:
    """Return ``<root>/annotations/<dataset>``, which must exist."""
    folder = toolbox_root(root) / "annotations" / _inner_path(dataset, "dataset name")
    if not is_folder(folder):
        raise missing_data(
            f"There is no annotation folder {folder}. The root is the root argument, else "
            "TWINBENCH_ROOT, else the current folder if it has annotations/, else the checkout "
            "(in an installed copy, the current folder)."
        )
    return folder


def result_folder(root: PathLike | None, dataset: str, title: str) -> Path:
    """Return ``<root>/results/<dataset>/<title>`` without creating it."""
    results = toolbox_root(root) / "results"
    return results / _inner_path(dataset, "dataset name") / _inner_path(title, "title")


def _inner_path(name: object, role: str) -> str:
    """Check a relative path by the rules of every platform, so that a script runs on all."""
    if isinstance(name, str) and not re.search(r"^[A-Za-z]:|[\x00-\x1f]", name):
        parts = re.split(r"[/\\]", name.rstrip("/\\"))
        # Windows drops trailing dots and spaces, which would make ".. " the parent folder.
        if all(part.strip(". ") for part in parts):
            return name
    raise InputError(
        "nlvd:folderName",
        f"The {role} must be a folder name, or several joined by '/', without '..', a drive or a "
        f"leading slash; got {name!r}.",
    )


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yield a hidden draft that becomes `folder` if the block ends well, and vanishes if not.

    An OSError from the block is reported as a failure to write.
    """
    # A link to an empty folder on a larger disk is filled where it points.
    target = Path(os.path.realpath(folder))
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    new_parents = [parent for parent in target.parents if not os.path.lexists(parent)]
    try:
        _require_vacant(target, folder)
        draft.mkdir(parents=True)
        yield draft
        _require_vacant(target, folder)
        with suppress(FileNotFoundError):
            target.rmdir()
        draft.rename(target)
    except OSError as error:
        message = f"Cannot write {folder}: {error.strerror}. Nothing was kept; try another --root."
        raise InputError("file:write", message) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        # Even an empty annotations/ would make the current folder the toolbox root.
        for parent in new_parents:
            with suppress(OSError):
                parent.rmdir()


def _require_vacant(target: Path, shown: Path) -> None:
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        message = f"{shown} already exists and is left as it is. Move it, or give another --root."
        raise InputError("nlvd:dataExists", message)
