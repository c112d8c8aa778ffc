"""Where the files that both languages share lie, in a checkout or an installed package."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]

CHECKOUT: Path | None = None if (_PACKAGE / "_shared").is_dir() else _PACKAGE.parents[1]
SHARED: Path = _PACKAGE / "_shared" if CHECKOUT is None else CHECKOUT / "shared"
SCRIPTS: Path = _PACKAGE / "_scripts" if CHECKOUT is None else _PACKAGE.parent / "scripts"
