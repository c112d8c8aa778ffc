"""Write the three tables of characters that both languages read.

Run `python tools/make_characters.py [FOLDER]` under Python 3.11; the default is the folder that
ships. The entities are those of WHATWG's HTML standard, and the rest is from the Unicode
Consortium's Character Database, both as Python has them.
"""

from __future__ import annotations

import json
import sys
import unicodedata
from html.entities import html5
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "shared/catalog/characters"
UNICODE_VERSION = "14.0.0"


def entities() -> list[list[str | int]]:
    """Return each name with its two code points, of which the second is mostly 0 for none."""
    named = sorted((name[:-1], text) for name, text in html5.items() if name.endswith(";"))
    return [[name, *map(ord, text.ljust(2, "\0"))] for name, text in named]


def folds() -> list[list[int]]:
    """Return each code point that NFKC changes, followed by those that it becomes."""
    forms = (unicodedata.normalize("NFKC", chr(code)) for code in range(sys.maxunicode + 1))
    return [[code, *map(ord, form)] for code, form in enumerate(forms) if form != chr(code)]


def compositions() -> list[list[int]]:
    """Return each pair that NFC composes, followed by the code point that it becomes."""
    rows = []
    for code in range(sys.maxunicode + 1):
        parts = unicodedata.decomposition(chr(code)).split()
        # A decomposition that starts with a label, such as <font>, is never undone.
        if len(parts) == 2 and not parts[0].startswith("<"):
            pair = [int(part, 16) for part in parts]
            if unicodedata.normalize("NFC", "".join(map(chr, pair))) == chr(code):
                rows.append([*pair, code])
    return sorted(rows)


def write(folder: Path) -> None:
    """Write each table as a JSON list with a row on each line."""
    if unicodedata.unidata_version != UNICODE_VERSION:
        sys.exit(f"The scores are defined by Unicode {UNICODE_VERSION}. Use Python 3.11.")
    folder.mkdir(parents=True, exist_ok=True)
    for table in (entities, folds, compositions):
        lines = ",\n".join(json.dumps(row, separators=(",", ":")) for row in table())
        (folder / f"{table.__name__}.json").write_bytes(f"[\n{lines}\n]\n".encode())


if __name__ == "__main__":
    write(Path(sys.argv[1]) if len(sys.argv) > 1 else FOLDER)
