"""How often NLVD's 95% intervals hold the mean score of synthetic test sets of the same size.

Run it from tests/ as `python -m speed.nlvd_coverage`.
"""

import numpy as np

import twinbench

PHRASES_PER_IMAGE = 5
KEYS = ("acc@0.5", "gAP@0.5", "mAP@0.5")


def draw(rng, images, level):
    """Return results and annotations. Most phrases occur once, and some images are harder."""
    gt = {"im2rid": {}, "rid2r": {}, "level2": {image: [] for image in range(images)}}
    pred, homes = {}, {}
    for image in range(images):
        texts = np.unique((1e6 ** rng.random(PHRASES_PER_IMAGE)).astype(int)).tolist()
        gt["im2rid"][image], pred[image], ease = [], {}, rng.random()
        for text in texts:
            gt["im2rid"][image].append(region := len(gt["rid2r"]))
            gt["rid2r"][region] = {"x": 0, "y": 0, "width": 10, "height": 10, "phrase_id": text}
            right, wrong = [0, 0, 9, 9, rng.normal(ease)], [50, 50, 59, 59, rng.normal()]
            pred[image][text] = [right, wrong] if rng.random() < 0.5 + ease / 2 else [wrong]
            homes.setdefault(text, []).append(image)
    for text, own in homes.items() if level else ():
        for image in {*own, *rng.integers(0, images, max(20, 5 * len(own))).tolist()}:
            gt["level2"][image].append(text)
            pred[image].setdefault(text, [[50, 50, 59, 59, rng.normal(-1)]])
    return pred, gt


def simulate(images, level, runs=200, resamples=200):
    """Return by metric the share of intervals that cover, and their middle's mean offset."""
    rng = np.random.default_rng([images, level])
    options = {"level": level, "protocol": "strict", "bootstrap": resamples}
    found = {key: [] for key in KEYS[bool(level) :]}
    for run in range(runs):
        report = twinbench.evaluate("nlvd", *draw(rng, images, level), seed=run, **options)
        for key, rows in found.items():
            rows.append([report.metrics[key], *report.intervals[key]])
    summary = {}
    for key, rows in found.items():
        score, low, high = np.transpose(rows)
        covers = (low < score.mean()) & (score.mean() < high)
        summary[key] = covers.mean(), np.mean((low + high) / 2 - score)
    return summary


if __name__ == "__main__":
    for images, level in ((100, 0), (100, 2)):
        for key, (share, offset) in simulate(images, level).items():
            print(f"{images} images, level {level}, {key}: covers {share:.0%}, off {offset:+.4f}")
