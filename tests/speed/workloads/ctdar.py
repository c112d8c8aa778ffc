"""Track B2 from an archive to the scores, against polygons built anew for all pairs of cells."""

import shutil

import numpy as np

import twinbench
from naive import ctdar as naive
from speed.measure import (
    Row,
    bootstrap_row,
    check_agreement,
    growth_row,
    recorded,
    time_call,
    time_octave_eval,
    time_python_eval,
)
from twinbench.core import catalog

# The modern B2 test set has 100 pages, 145 tables and 6,890 cells.
PAGES = 100
SAMPLED_PAGES = 10
PUBLISHED = recorded("published tool on the real set, recorded", 80)


def rows(folder):
    pred, gt = synthetic_pages(PAGES)
    inputs = written(folder / "usual", pred, gt)

    sample = [dict(list(pages.items())[:SAMPLED_PAGES]) for pages in (pred, gt)]
    quirks = catalog.entry("ctdar").quirks_of("published")
    baseline = time_call("all pairs, Shapely", lambda: naive.counts(*sample, "B2", quirks), runs=1)
    check_agreement(twinbench.evaluate("ctdar", *sample, track="B2").metrics, baseline.answer)
    baseline = baseline.scaled(PAGES / SAMPLED_PAGES)

    work = f"cTDaR B2, {PAGES} pages in a .tar.gz"
    python = time_python_eval("Python", "ctdar", *inputs, runs=7, track="B2")
    check_agreement(python.answer, twinbench.evaluate("ctdar", pred, gt, track="B2").metrics)
    yield Row(work, python, baseline, at_least=100)
    yield Row(work, python, PUBLISHED)
    octave = time_octave_eval("Octave", "ctdar", *inputs, track="B2")
    check_agreement(octave.answer, python.answer)
    yield Row(work, octave, baseline, at_least=10)
    yield bootstrap_row(work, "ctdar", *inputs, track="B2")

    inputs = written(folder / "tenfold", *synthetic_pages(10 * PAGES))
    tenfold = time_python_eval("Python", "ctdar", *inputs, track="B2")
    check_agreement(tenfold.answer, {"n_gt": 10 * python.answer["n_gt"]})
    yield growth_row(work, python, tenfold)
    yield growth_row(work, octave, time_octave_eval("Octave", "ctdar", *inputs, runs=1, track="B2"))

    large = naive.write_pages(folder / "large", {"p": [naive.grid_table(100, 100)]})
    for name, timer in (("Python", time_python_eval), ("Octave", time_octave_eval)):
        timing = timer(name, "ctdar", large, large, track="B2")
        check_agreement(timing.answer, {"correct@0.9": 2 * 100 * 100 - 100 - 100})
        yield Row("cTDaR B2, one table of 10,000 cells", timing, under_mb=500)


def written(folder, pred, gt):
    archive = shutil.make_archive(folder / "pred", "gztar", naive.write_pages(folder / "p", pred))
    return archive, naive.write_pages(folder / "gt", gt)


def synthetic_pages(count):
    """Return 15 tables of 693 cells in all on every 10 pages, so that 10 stand for all."""
    rng = np.random.default_rng(0)
    sizes = [[(30, 7)], [(14, 6)], [(10, 6)], [(8, 5)], [(4, 3)], [(9, 5), (5, 4)]]
    sizes += [[(12, 5), (6, 3)], [(7, 4), (4, 4)], [(10, 4), (5, 3)], [(6, 5), (5, 3)]]

    def page(number, noise):
        return [
            naive.grid_table(*size, 700 * k, noise) for k, size in enumerate(sizes[number % 10])
        ]

    return ({f"p{n:03}": page(n, noise) for n in range(count)} for noise in (rng, None))
