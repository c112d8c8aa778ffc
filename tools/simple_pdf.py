"""Write a small, uncompressed PDF, for synthetic samples and tests.

Its one font, /F1, is Courier: every glyph is 0.6 of the font size wide.
"""

from __future__ import annotations

from collections.abc import Sequence

_FONT = "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>"


def text(x: float, y: float, words: str, size: float = 10) -> str:
    """Return the operators that show plain words with their baseline starting at (x, y)."""
    return f"BT /F1 {size:g} Tf {x:g} {y:g} Td ({words}) Tj ET\n"


def simple_pdf(
    pages: Sequence[str], attributes: str = "/MediaBox [0 0 612 792]", form: str = ""
) -> bytes:
    """Return a PDF with these content streams. `form` is the content of the form /X1."""
    kids = " ".join(f"{5 + 2 * k} 0 R" for k in range(len(pages)))
    resources = "/Resources << /Font << /F1 3 0 R >> /XObject << /X1 4 0 R >> >>"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} {resources} >>",
        _FONT,
        _stream(form, "/Subtype /Form /BBox [0 0 999 999] /Matrix [1 0 0 1 50 0] "),
    ]
    for content in pages:
        contents = f"/Contents {len(objects) + 2} 0 R"
        objects += [f"<< /Type /Page /Parent 2 0 R {attributes} {contents} >>", _stream(content)]

    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010d} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n"
    return f"{body}{table}{trailer}%%EOF\n".encode("latin-1")


def _stream(content: str, entries: str = "") -> str:
    return f"<< {entries}/Length {len(content)} >>\nstream\n{content}\nendstream"
