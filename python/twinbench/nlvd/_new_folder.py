"""Create an annotation folder whole or not at all, and never in place of another."""

from __future__ import annotations

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from twinbench.core.errors import InputError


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
