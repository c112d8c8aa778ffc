"""Lists of records, such as JSON objects, read a column at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Ints, find_sorted
from twinbench.core.run import Names, Run

Ids = Sequence[str] | Ints


def line_up(
    given: Ids,
    wanted: Ids,
    run: Run,
    unknown_code: str,
    names: Names | None = None,
    no_match: Callable[[], str] | None = None,
) -> Ints:
    """Return the row of each `given` id among the distinct `wanted` ones, from 0, or -1.

    Ids are lists of text or arrays of whole numbers. Those that are not wanted are counted under
    the note `unknown_code`, whose ``{first}`` is the first of them, or its entry in `names`.

    Raises:
        InputError: No id is wanted (``BENCHMARK:noMatch``). ``no_match()`` may word it.
    """
    if isinstance(given, np.ndarray) and isinstance(wanted, np.ndarray):
        order = np.argsort(wanted)
        rows = np.append(order, -1)[find_sorted(given, wanted[order])]
    else:
        place = {name: k for k, name in enumerate(wanted)}
        rows = np.array([place.get(name, -1) for name in given], np.int64)
    if (rows < 0).all():
        message = no_match() if no_match else _no_match(given, wanted)
        raise InputError(f"{run.entry.name}:noMatch", message)
    run.note(unknown_code, rows < 0, given if names is None else names)
    return rows


def _no_match(given: Ids, wanted: Ids) -> str:
    if not (len(given) and len(wanted)):
        return f"The {'ground truth' if len(given) else 'prediction'} is empty."
    return (
        f"The prediction answers nothing in the ground truth: its first id is {given[0]}, and the"
        f" ground truth's is {wanted[0]}."
    )
