"""57,457 synthetic text answers, as many as all splits of RefCOCO, RefCOCO+ and RefCOCOg have."""

import numpy as np

from naive import refcoco as naive
from speed.measure import (
    Row,
    bootstrap_row,
    check_agreement,
    growth_row,
    recorded,
    time_octave_eval,
    time_python_eval,
)

ANSWERS = 57_457
# It needs a model and its libraries, so its scoring was timed once, on stored answers.
PUBLISHED = recorded("InternVL's script, recorded", 5.7)


def generate(count):
    """Nine answers in ten are near their true box; the rest are another expression's."""
    rng = np.random.default_rng(0)
    gt, shares = naive.expressions(count, rng)
    aimed = np.where(rng.random((count, 1)) < 0.88, shares, np.roll(shares, 1, axis=0))
    boxes = (1000 * aimed + rng.normal(0, 8, aimed.shape)).astype(int).tolist()
    pred = [{"id": k, "answer": f"{gt[k]['sent']}[{box}]"} for k, box in enumerate(boxes)]
    return {"pred": pred, "gt": gt}


def rows(folder):
    content, work = generate(ANSWERS), "RefCOCO, 57,457 answers"
    files, tenth = naive.save(folder, **content), naive.save(folder / "tenth", **generate(5746))
    expected = naive.score(**content, protocol="published", box_scale="thousand")
    for name, timer, target in [("Python", time_python_eval, 8), ("Octave", time_octave_eval, 2)]:
        subject = timer(name, "refcoco", *files, box_scale="thousand")
        check_agreement(subject.answer, expected)
        yield Row(work, subject, PUBLISHED, at_least=target)
        small = timer(f"{name}, a tenth", "refcoco", *tenth, runs=1, box_scale="thousand")
        yield growth_row("RefCOCO", small, subject)
    yield bootstrap_row(work, "refcoco", *files, box_scale="thousand")
