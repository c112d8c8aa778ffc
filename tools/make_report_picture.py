"""Make docs/images/report.png: the page of the demo's synthetic poses, in headless Chromium."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import PIL.Image

from twinbench.demos import pose

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "report.png"
CHROMIUM = [
    "chromium",
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--hide-scrollbars",
    "--window-size=1200,2000",
]
HEIGHT = 1811


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        pose.run(None, folder)
        words = "eval stereobj merged.json --gt gt.json --objects-dir objects --html page.html"
        subprocess.run([sys.executable, "-m", "twinbench", *words.split()], cwd=folder, check=True)

        flags = [f"--user-data-dir={folder / 'profile'}", f"--screenshot={folder / 'page.png'}"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            flags.append("--no-sandbox")  # It refuses to start as root with its sandbox.
        subprocess.run([*CHROMIUM, *flags, (folder / "page.html").as_uri()], check=True)
        with PIL.Image.open(folder / "page.png") as shot:
            top = shot.convert("RGB").crop((0, 0, shot.width, HEIGHT))
    top.quantize(256, PIL.Image.Quantize.MAXCOVERAGE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
