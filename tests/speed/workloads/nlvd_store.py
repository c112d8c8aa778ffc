"""Open 3.9 million synthetic training regions and read one image: the store against json.load."""

import json
import os
import sys
from dataclasses import replace

from speed.measure import Row, check_agreement, matlab_literal, time_command, time_octave
from speed.nlvd_data import write_train_set
from twinbench.nlvd._pack import pack

# Each prints its seconds, not counting start-up and its own imports, then the image's regions.
_PYTHON = """
import json, sys, time
{imports}
start = time.perf_counter()
{work}
print(time.perf_counter() - start)
print(*(number for r in regions for number in (r["x"], r["height"], len(r["phrase"]))))
"""
_FROM_JSON = """
content = json.load(open(sys.argv[1]))
regions = [content["rid2r"][str(id_)] for id_ in content["im2rid"][sys.argv[2]]]
regions = [r | {"phrase": content["tid2p"][str(r["phrase_id"])]} for r in regions]
"""
_FROM_STORE = """
regions = nlvd_dataset("vg_v1", "train", sys.argv[1]).annotation(sys.argv[2])["regions"]
"""
_OCTAVE = """
start = tic(); d = nlvd_dataset('vg_v1', 'train', {root}); a = d.annotation({image}); r = a.regions;
fprintf('%f ', toc(start), [[r.x] - 1; r.height; cellfun('length', {{r.phrase}})]);
"""


def own_time(timer, *arguments, runs=3):
    """Return the median run by the seconds that it printed; its other numbers are its answer."""
    timings = []
    for _ in range(runs):
        timing = timer(*arguments, runs=1)
        seconds, *answer = map(float, timing.answer.split())
        timings.append(replace(timing, seconds=seconds, answer=answer))
    return sorted(timings, key=lambda timing: timing.seconds)[runs // 2]


def rows(folder):
    annotations = write_train_set(folder / "annotations" / "vg_v1")
    source = annotations / "train_region_description.json"
    images = json.loads((annotations / "subset_splits.json").read_text())["train"]
    image = images[len(images) // 2]
    pack(annotations)

    def python(name, imports, work, path, runs=3):
        words = [sys.executable, "-c", _PYTHON.format(imports=imports, work=work), path, image]
        return own_time(time_command, name, words, runs=runs)

    def row(work, subject, **targets):
        check_agreement(subject.answer, baseline.answer)
        return Row(f"NLVD store, {work}", subject, baseline, **targets)

    baseline = python("json.load", "", _FROM_JSON, source, runs=1)
    from_store = "Python", "from nlvd_dataset import nlvd_dataset", _FROM_STORE, folder
    code = _OCTAVE.format(root=matlab_literal(folder), image=image)
    yield row("open train, read one image", python(*from_store), at_least=50, under_mb=200)
    yield row("open train, read one image", own_time(time_octave, "Octave", code))
    os.utime(source)  # As after a copy, the source now has to be compared by content.
    yield row("the same in a copied folder", python(*from_store), under_mb=200)
