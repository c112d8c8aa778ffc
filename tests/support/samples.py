"""The golden cases marked "sample", copied so that a test may change their files."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from support.paths import FIXTURES

SAMPLES = [
    str(file.parent.relative_to(FIXTURES))
    for file in sorted(FIXTURES.glob("*/*/expected.json"))
    if json.loads(file.read_bytes()).get("sample")
]


@dataclass
class Sample:
    """A benchmark's inputs. `given` has pred, gt and the options, with paths as Paths."""

    benchmark: str
    given: dict

    @classmethod
    def copied(cls, name, folder):
        """Copy a case to a path with blanks, accents and brackets."""
        family, case_name = Path(name).parts
        root = shutil.copytree(FIXTURES / family, folder / "mes résultats [1]") / case_name
        case = json.loads((root / "expected.json").read_bytes())
        given = {"pred": case["pred"], "gt": case["gt"], **case.get("options", {})}
        for key, value in given.items():
            if key in ("pred", "gt") or key.endswith(("_dir", "_file")):
                given[key] = (root / value).resolve()
        return cls(case["benchmark"], given)

    def pairs(self):
        """Return pred, gt and then the options as MATLAB's name-value pairs."""
        options = dict(self.given)
        return [options.pop("pred"), options.pop("gt"), *sum(options.items(), ())]

    def files(self, *keys):
        """Return the files at or under the given paths, or under all of them."""
        paths = [path for key, path in self.given.items() if key in (keys or self.given)]
        found = {f for p in paths if isinstance(p, Path) for f in (p, *p.rglob("*")) if f.is_file()}
        return sorted(file for file in found if file.name != "expected.json")

    def vary(self, suffixes, change):
        """Change every file of these types, following renames. Say whether there was one."""
        moved = {file: change(file) for file in self.files() if file.suffix in suffixes}
        self.given = {
            k: moved.get(v, v) if isinstance(v, Path) else v for k, v in self.given.items()
        }
        return bool(moved)
