"""Find the glyphs of a PDF where the competition's tool finds them.

pdfminer parses the file and knows the fonts. The placing is done here, because the tool's differs
from any viewer's: inside a string it ignores the graphics matrix, and it never leaves the baseline.
"""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from pdfminer.pdfdevice import PDFDevice
from pdfminer.pdffont import PDFFont, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager, PDFTextState
from pdfminer.pdfpage import PDFPage
from pdfminer.utils import MATRIX_IDENTITY

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, starts_of
from twinbench.scorers.icdar13.glyphs import VERSION, pdf_bytes, stamp_of
from twinbench.scorers.icdar13.pdf_damage import intact_pages, require_intact

_SCALE = 1000
_FARTHEST = 1e9  # In points. Beyond it a centre could not be stored exactly, and is on no page.
# A string this near to the same text just before it, as a share of its height, is fake bold.
_OVERPRINT_TOLERANCE = 0.05

# Without a handler, pdfminer prints a remark on each colour or line width that it dislikes.
logging.getLogger("pdfminer").addHandler(logging.NullHandler())


def sidecar_of(path: Path) -> bytes:
    """Return the glyphs of a PDF as the content of its sidecar."""
    data = pdf_bytes(path)
    try:
        resources, fonts = PDFResourceManager(), _Fonts()
        pages = [_read_page(page, resources, fonts) for page in intact_pages(data)]
        return _sidecar_bytes(pages, data)
    except MemoryError:
        raise InputError("limit:pdf", f"{path} needs more memory than one PDF may take.") from None
    except Exception as error:  # On a damaged file pdfminer raises errors of any type.
        reason = str(error)[:100] or type(error).__name__
        raise _unreadable(path, reason) from None


def _unreadable(path: Path, reason: str) -> InputError:
    message = f"{path} cannot be read as a PDF ({reason}). Use an intact copy with no password."
    return InputError("icdar13:pdf", message)


class _Font(dict[int, float]):
    """The width in em of each code seen so far, with its text, and which codes are spaces."""

    def __init__(self, font: PDFFont) -> None:
        super().__init__()
        self._font = font
        self.text: dict[int, str] = {}
        self.spaces: set[int] = set()

    def __missing__(self, code: int) -> float:
        try:
            self.text[code] = self._font.to_unichr(code)
        except PDFUnicodeNotDefined:
            self.text[code] = f"(code {code})"
        if self.text[code] == " ":
            self.spaces.add(code)
        self[code] = self._font.char_width(code)
        return self[code]


class _Fonts(dict[PDFFont, _Font]):
    def __missing__(self, font: PDFFont) -> _Font:
        self[font] = _Font(font)
        return self[font]


class _Recorder(PDFDevice):
    """Notes down each text operator, string and glyph of a page, to be placed all at once."""

    def __init__(self, resources: PDFResourceManager, fonts: _Fonts) -> None:
        super().__init__(resources)
        self._fonts = fonts
        self.states: list[tuple[float, ...]] = []
        self.strings: list[tuple[int, float, int]] = []
        self.codes: list[tuple[_Font, Sequence[int]]] = []
        self.widths: list[float] = []
        self.is_space: list[bool] = []

    def show(self, state: PDFTextState, ctm: Sequence[float], elements: Sequence[Any]) -> None:
        """Record the operand of a TJ operator, and advance along the line."""
        if state.font is None:
            return
        font, stretch = self._fonts[state.font], state.scaling / 100
        em, gap = state.fontsize * stretch, state.charspace * stretch
        word_gap = 0.0
        if state.wordspace and not state.font.is_multibyte():
            font[32]  # The look-up settles whether this code is a space.
            word_gap = state.wordspace * stretch * (32 in font.spaces)

        along = state.linematrix[0]
        for element in elements:
            if isinstance(element, int | float):
                along -= element * em / 1000
            elif isinstance(element, bytes) and (codes := list(state.font.decode(element))):
                widths = list(map(font.__getitem__, codes))
                self.strings.append((len(self.states), along, len(codes)))
                self.codes.append((font, codes))
                self.widths += widths
                self.is_space += map(font.spaces.__contains__, codes)
                along += sum(widths) * em + gap * len(codes) + word_gap * codes.count(32)
        state.linematrix = (along, 0)
        self.states.append((*state.matrix, *ctm, state.fontsize, state.rise, em, gap, word_gap))

    def text_of(self, string: int) -> str:
        font, codes = self.codes[string]
        return "".join(font.text[code] for code in codes)


class _Interpreter(PDFPageInterpreter):
    device: _Recorder

    def _skip_point(self, x: Any, y: Any) -> None:
        """Paths place no glyph, so their operators only take their operands off the stack."""

    def _skip_rectangle(self, x: Any, y: Any, w: Any, h: Any) -> None:
        pass

    def _skip_curve(self, x1: Any, y1: Any, x2: Any, y2: Any, x3: Any, y3: Any) -> None:
        pass

    do_m, do_l, do_re, do_c = _skip_point, _skip_point, _skip_rectangle, _skip_curve

    def execute(self, streams: Sequence[object]) -> None:
        for stream in streams:
            require_intact(stream)
        super().execute(streams)

    def do_TJ(self, seq: Any) -> None:
        # The device's own matrix would be stale after a form, which pdfminer does not undo.
        self.device.show(self.textstate, self.ctm, seq)

    def do__w(self, aw: Any, ac: Any, s: Any) -> None:
        # pdfminer leaves out the move to the next line that the " operator starts with.
        self.do_Tw(aw)
        self.do_Tc(ac)
        self.do__q(s)


@dataclass(frozen=True)
class _Lines:
    """For each string: where it starts as displayed, its height, and the x of a step along it."""

    x: Floats
    y: Floats
    height: Floats
    step: Floats


def _read_page(page: PDFPage, resources: PDFResourceManager, fonts: _Fonts) -> dict[str, Any]:
    recorder = _Recorder(resources, fonts)
    _Interpreter(resources, recorder).render_contents(
        page.resources, page.contents, MATRIX_IDENTITY
    )
    media, crop = (
        np.sort(np.reshape(box, (2, 2)), axis=0) for box in (page.mediabox, page.cropbox)
    )
    shown = np.clip(crop, media[0], media[1])
    rotate = page.rotate if page.rotate % 90 == 0 else 0
    x, y = _centres(recorder, shown, rotate, clipped="CropBox" in page.attrs)
    shifted = bool(media[0].any() or (shown != media).any())
    width, height = media[1] - media[0]
    return _page_record(float(width), float(height), rotate, shifted, x, y)


def _centres(
    recorder: _Recorder, shown: Floats, rotate: int, *, clipped: bool
) -> tuple[Floats, Floats]:
    if not recorder.strings:
        return np.zeros(0), np.zeros(0)
    operator, along, counts = map(np.array, zip(*recorder.strings, strict=True))
    states = np.array(recorder.states, float)[operator].T
    lines = _lines(states[:14], along, shown, rotate)

    string = np.repeat(np.arange(counts.size), counts)
    em, gap, word_gap = states[14:, string]
    is_space = np.array(recorder.is_space)
    is_code_32 = np.array([code for _, codes in recorder.codes for code in codes]) == 32
    widths = np.array(recorder.widths) * em
    advances = widths + gap + word_gap * is_code_32
    offsets = np.cumsum(advances) - advances
    offsets -= offsets[starts_of(counts)][string]
    start = lines.x[string] + lines.step[string] * offsets
    end = start + lines.step[string] * widths
    y, height = lines.y[string], lines.height[string]

    kept = ~is_space & ~_overprinted(recorder, lines, end, counts)[string]
    if clipped:
        page_width, page_height = (shown[1] - shown[0])[:: -1 if rotate % 180 else 1]
        kept &= (end >= 0) & (start <= page_width) & (y >= 0) & (y - height <= page_height)
    return ((start + end) / 2)[kept], (y + height / 2)[kept]


def _lines(states: Floats, along: Floats, shown: Floats, rotate: int) -> _Lines:
    a, b, c, d, e, f, page_a, page_b, page_c, page_d, page_e, page_f, size, rise = states
    u, v = e + a * along + c * rise, f + b * along + d * rise
    x, y = u * page_a + v * page_c + page_e, u * page_b + v * page_d + page_f
    full_a, full_b = a * page_a + b * page_c, a * page_b + b * page_d
    full_c, full_d = c * page_a + d * page_c, c * page_b + d * page_d
    level = (full_b == 0) & (full_c == 0)
    if rotate % 180:
        height = size * np.where(level, full_a, np.hypot(full_a, full_b))
    else:
        height = size * np.where(level, -full_d if rotate else full_d, np.hypot(full_c, full_d))

    (left, bottom), (right, top) = shown
    return {
        0: _Lines(x - left, y - bottom, height, a),
        90: _Lines(y - bottom, right - x, height, b),
        180: _Lines(right - x, top - y, height, -a),
        270: _Lines(top - y, x - left, height, -b),
    }[rotate]


def _overprinted(recorder: _Recorder, lines: _Lines, glyph_ends: Floats, counts: Ints) -> Bools:
    edges = [lines.x, glyph_ends[np.cumsum(counts) - 1], lines.y, lines.y + lines.height]
    near = np.abs(np.diff(edges)) <= _OVERPRINT_TOLERANCE * np.abs(lines.height[1:])
    repeats = np.zeros(counts.size, bool)
    for string in (np.flatnonzero(near.all(axis=0)) + 1).tolist():
        repeats[string] = recorder.text_of(string) == recorder.text_of(string - 1)
    return repeats


def _page_record(
    width: float, height: float, rotate: int, shifted: bool, x: Floats, y: Floats
) -> dict[str, Any]:
    """Return a page as a sidecar stores it: rows from the top, and steps in x along them."""
    near = (np.abs(x) < _FARTHEST) & (np.abs(y) < _FARTHEST)
    across, up = (np.floor(values[near] * _SCALE + 0.5).astype(np.int64) for values in (x, y))
    rows, counts = np.unique(-up, return_counts=True)
    return {
        "width": round(width, 6),
        "height": round(height, 6),
        "rotate": rotate,
        **({"shifted": True} if shifted else {}),
        "y": (-rows).tolist(),
        "n": counts.tolist(),
        "dx": np.diff(across[np.lexsort((across, -up))], prepend=0).tolist(),
    }


def _sidecar_bytes(records: list[dict[str, Any]], pdf: bytes) -> bytes:
    """Return a whole sidecar, which is one line."""
    content = {"version": VERSION, "pdf": stamp_of(pdf), "scale": _SCALE, "pages": records}
    return orjson.dumps(content) + b"\n"
