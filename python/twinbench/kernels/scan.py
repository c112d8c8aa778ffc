"""Scan lines of the form ``label: [a, b, c] [a, b, c] ...``, where all are decimal numbers.

Blanks, tabs and commas only separate. Numbers are correctly rounded, and must be finite. Every
number is checked, but only each row's last is returned at once: most callers need few whole rows.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import Bools, Floats, Ints, expand
from twinbench.kernels.backends import Choice, native

BLANK, NO_COLON, MALFORMED, SOUND = range(4)

_NEWLINE, _SPACE, _COLON, _OPEN, _CLOSE, _NUMBER = b"\n :[]n"
_DIGIT, _POINT, _EXPONENT, _SIGN = range(1, 5)
_EXACT_DIGITS, _FINITE_DIGITS = 15, 308

Bytes = NDArray[np.uint8]


def _table(default: int, classes: dict[bytes, int]) -> bytes:
    return bytes(next((v for k, v in classes.items() if b in k), default) for b in range(256))


_TOKEN_OF_BYTE = _table(
    ord("?"), {b"0123456789+-.eE": _NUMBER, b" \t,": _SPACE} | {bytes([b]): b for b in b"[]:\n"}
)
_PART_OF_BYTE = _table(0, {b"0123456789": _DIGIT, b".": _POINT, b"eE": _EXPONENT, b"+-": _SIGN})


@dataclass(frozen=True)
class Lines:
    """A row for each line. A line that is not sound has the label 0 and no rows."""

    start: Ints
    kind: Ints
    label: Floats
    row_count: Ints
    fractional_rows: Ints  # how many rows have a fraction in any number but the last
    last_numbers: Floats  # one for each row
    rows_of: Callable[[Ints], Floats]  # the rows of the sound lines with these indexes


def scan_lines(text: bytes, width: int, choice: Choice) -> Lines:
    """Scan whole lines, each ending in a newline, whose rows should hold `width` numbers."""
    if choice.backend == "portable":
        return _portable_lines(text, width)
    fields, last_numbers = native().scan_lines(text, width, choice.threads)
    fields = fields.reshape(-1, 5).T
    start, kind, row_count, fractional_rows = fields[[0, 1, 3, 4]].astype(np.int64)

    def rows_of(lines: Ints) -> Floats:
        rows: Floats = native().scan_rows(text, width, fields[0, lines])
        return rows.reshape(-1, width)

    return Lines(start, kind, fields[2], row_count, fractional_rows, last_numbers, rows_of)


def _portable_lines(text: bytes, width: int) -> Lines:
    letters = np.frombuffer(text, np.uint8)
    kinds = np.frombuffer(text.translate(_TOKEN_OF_BYTE), np.uint8)
    opens, in_number = kinds != _SPACE, kinds == _NUMBER
    opens[1:] &= ~(in_number[1:] & in_number[:-1])
    token_start = np.flatnonzero(opens)
    tokens = np.append(kinds.take(token_start), np.zeros(width + 1, np.uint8))
    last_token = np.flatnonzero(tokens == _NEWLINE)
    first_token = np.append(0, last_token + 1)[:-1]

    # A sound line has a label, a colon and a newline, and every other token is in a whole row.
    is_row = tokens[: token_start.size] == _OPEN
    for k in range(1, width + 2):
        is_row &= tokens[k : k + is_row.size] == (_NUMBER if k <= width else _CLOSE)
    row = np.flatnonzero(is_row)
    first_row = np.searchsorted(row, first_token)
    row_count = np.diff(first_row, append=row.size)
    row_line = np.repeat(np.arange(row_count.size), row_count)
    sound = (tokens[first_token] == _NUMBER) & (tokens[first_token + 1] == _COLON)
    sound &= last_token - first_token == 2 + (width + 2) * row_count
    faulty, unusual, numbers = _judge_numbers(text, token_start)
    sound[np.searchsorted(last_token, faulty)] = False

    # A short whole number is finite and has no fraction, so it need not be converted.
    wanted = np.zeros(tokens.size, bool)
    wanted[first_token] = wanted[row + width] = wanted[unusual] = True
    wanted[: token_start.size] &= np.repeat(sound, last_token - first_token + 1)
    words = np.flatnonzero(wanted & (tokens == _NUMBER))
    found = numbers.values(words)
    sound[np.searchsorted(last_token, words[~np.isfinite(found)])] = False
    values = np.zeros(tokens.size)
    values[words] = found

    has_fraction = np.zeros(tokens.size, bool)
    has_fraction[words] = found != np.floor(found)
    is_fractional = np.zeros(row.size, bool)
    if np.count_nonzero(has_fraction) > np.count_nonzero(has_fraction[row + width]):
        for k in range(1, width):
            is_fractional |= has_fraction[row + k]

    def rows_of(lines: Ints) -> Floats:
        first = row[expand(first_row[lines], row_count[lines])[1]]
        words = first[:, None] + np.arange(1, width + 1)
        return numbers.values(words.ravel()).reshape(-1, width)

    start = np.append(0, token_start[last_token] + 1)[:-1]
    kind = np.full(start.size, SOUND)
    if not sound.all():
        has_colon = np.logical_or.reduceat(letters == _COLON, start)
        has_text = np.logical_or.reduceat(letters > _SPACE, start)
        kind = np.select([sound, has_colon, has_text], [SOUND, MALFORMED, NO_COLON], BLANK)
    return Lines(
        start=start,
        kind=kind,
        label=np.where(sound, values[first_token], 0),
        row_count=row_count * sound,
        fractional_rows=np.bincount(row_line[is_fractional], minlength=sound.size) * sound,
        last_numbers=values[row[sound[row_line]] + width],
        rows_of=rows_of,
    )


def _judge_numbers(text: bytes, token_start: Ints) -> tuple[Ints, Ints, _Numbers]:
    """Return the tokens that only look like numbers, those that may not be small integers, and
    what converts the sound ones.
    """
    parts = np.frombuffer(text.translate(_PART_OF_BYTE), np.uint8)
    place = np.flatnonzero(parts > _DIGIT)
    token = np.searchsorted(token_start, place, "right") - 1
    # Before the first byte comes the last, which is a newline.
    part, before, after = parts[place], parts[place - 1], parts[place + 1]
    is_sign, leads = part == _SIGN, before == 0
    fits = (part == _POINT) & ((before == _DIGIT) | (after == _DIGIT))
    fits |= (
        (part == _EXPONENT)
        & ((before == _DIGIT) | (before == _POINT))
        & ((after == _DIGIT) | (after == _SIGN))
    )
    fits |= is_sign & (after == _DIGIT) & (leads | (before == _EXPONENT))
    fits |= is_sign & (after == _POINT) & leads
    # Within a number, a sign, a point, an exponent and its sign come once each, in this order.
    stage = np.where(is_sign & leads, 0, part)
    fits[1:] &= (token[1:] != token[:-1]) | (stage[1:] > stage[:-1])
    long = np.flatnonzero(np.diff(token_start) > _FINITE_DIGITS)
    point, has_exponent = np.zeros(token_start.size, np.int64), np.zeros(token_start.size, bool)
    point[token[part == _POINT]] = place[part == _POINT] + 1
    has_exponent[token[part == _EXPONENT]] = True
    numbers = _Numbers(np.frombuffer(text, np.uint8), token_start, point, has_exponent)
    return token[~fits], np.append(token[~is_sign], long), numbers


@dataclass(frozen=True)
class _Numbers:
    """A text, and for each token its start, the place after its point (or 0) and its kind."""

    letters: Bytes
    start: Ints
    after_point: Ints
    has_exponent: Bools

    def values(self, words: Ints) -> Floats:
        """Convert tokens that are known to be numbers; short ones layout by layout."""
        letters, point = self.letters, self.after_point[words]
        lead = letters[self.start[words]]
        first = self.start[words] + (lead < ord("."))  # Both signs sort below the point,
        end = self.start[words + 1]
        for _ in range(2):  # and so do the comma and the blank that follow most numbers.
            end -= letters[end - 1] < ord(".")
        is_short = (end - first <= _EXACT_DIGITS) & (letters[end - 1] >= ord("."))
        is_short &= ~self.has_exponent[words]
        layout = is_short * (16 * (end - first) + (point > 0) * (end - point + 1))

        values = np.empty(words.size)
        for code in np.flatnonzero(np.bincount(layout)).tolist():
            members = np.flatnonzero(layout == code)
            if not code:
                values[members] = np.abs(_scanned(letters, self.start, words[members]))
                continue
            width, from_point = divmod(code, 16)
            place, whole = first[members], np.zeros(members.size)
            for offset in range(width):
                if width - offset != from_point:
                    whole *= 10
                    whole += letters[offset:].take(place) - np.uint8(ord("0"))
            # Both operands are exact, so the one division rounds correctly.
            values[members] = whole / 10 ** max(from_point - 1, 0)
        return np.negative(values, out=values, where=lead == ord("-"))


def _scanned(letters: Bytes, token_start: Ints, words: Ints) -> Floats:
    start = token_start[words]
    # Each is taken with the first byte of the next token, which then becomes a blank.
    length = token_start[words + 1] - start + 1
    end = np.cumsum(length)
    picked = letters[np.arange(end[-1]) + np.repeat(start + length - end, length)]
    picked[end - 1] = _SPACE
    return np.fromstring(picked.tobytes().replace(b",", b" "), sep=" ")
