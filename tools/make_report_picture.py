"""Make docs/images/report.png: the page of the synthetic sample's tables, in headless Chromium."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import PIL.Image

CHECKOUT = Path(__file__).resolve().parents[1]
SAMPLE = CHECKOUT / "shared" / "sample" / "teds"
PICTURE = CHECKOUT / "docs" / "images" / "report.png"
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
HEIGHT = 1780


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        inputs = [str(SAMPLE / "found.json"), "--gt", str(SAMPLE / "truth.json")]
        words = ["eval", "teds", *inputs, "--names", "Toy extractor", "--html", "page.html"]
        subprocess.run([sys.executable, "-m", "twinbench", *words], cwd=folder, check=True)

        flags = [f"--user-data-dir={folder / 'profile'}", f"--screenshot={folder / 'page.png'}"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            flags.append("--no-sandbox")  # It refuses to start as root with its sandbox.
        subprocess.run([*CHROMIUM, *flags, (folder / "page.html").as_uri()], check=True)
        with PIL.Image.open(folder / "page.png") as shot:
            top = shot.convert("RGB").crop((0, 0, shot.width, HEIGHT))
    top.quantize(256, PIL.Image.Quantize.MAXCOVERAGE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
