"""The labels by gap and the rivals' overlaps, by sorting and by loops, with seeded inputs."""

import random

from naive.nlvd import iou
from naive.scan import marked_list


def labelled_list(seed):
    """Return values, start, count, group, label and marks as (run, offset).

    Each eighth list has more marks in a group than the native code takes at once.
    """
    rng = random.Random(seed)
    values, start, count, group, marks = marked_list(seed)
    if seed % 8 == 7:
        values = [rng.choice([0.5, round(rng.random(), 3)]) for _ in range(999)]
        start, count = [rng.randrange(990) for _ in range(2600)], [9] * 2600
        group, marks = [1] * 2590 + [2] * 10, sorted(rng.sample(range(9 * 2600), 1200))
    places = [(run, offset) for run, size in enumerate(count) for offset in range(size)]
    label = [rng.randrange(rng.choice([3, 60_000])) for _ in count]
    return values, start, count, group, label, [places[mark] for mark in marks]


def labels_by_gap(values, start, count, group, label, marks, splits_ties):
    """Return the labels, and for each mark how many values of its group come before its cut."""
    labels, taken = [], {}
    for own in sorted({*group}):
        places = [(r, k) for r in range(len(count)) if group[r] == own for k in range(count[r])]
        places.sort(key=lambda place: -values[start[place[0]] + place[1]])
        ranked = [values[start[run] + offset] for run, offset in places]
        rank, end_of_tie = ({key: n for n, key in enumerate(keys, 1)} for keys in (places, ranked))
        cuts = {
            m: rank[m] if splits_ties else end_of_tie[ranked[rank[m] - 1]]
            for m in rank.keys() & {*marks}
        }
        ends = sorted(cuts.values())
        for first, end in zip([0, *ends], ends, strict=False):
            labels += sorted(label[run] for run, _ in places[first:end])
        taken |= cuts
    return labels, [taken[mark] for mark in marks]


def rival_boxes(seed):
    """Return boxes and rivals as rows of four corners, a group and a label."""
    rng = random.Random(seed)

    def row(groups):
        y, x = rng.randrange(9), rng.choice([0, 2, 2.5, -1e308])
        far = y + rng.randint(-2, 9), rng.choice([x + rng.randint(-2, 9)] * 9 + [1e308])
        return [y, x, *far, rng.choice(groups), rng.randrange(3)]

    boxes = [row([[1], [0, 1, 2, 5]][seed % 2]) for _ in range([150, 30, 1, 0][seed % 4])]
    rivals = [row([0, 1, 3]) for _ in range(rng.choice([0, 1, 12, 12]))]
    return boxes, sorted(rivals, key=lambda rival: rival[4])


def largest_iou(boxes, rivals):
    # An overflow gives NaN, which is never the largest, as it comes after the 0.
    return [
        max([0, *(iou(box, r) for r in rivals if r[4] == box[4] and r[5] != box[5])])
        for box in boxes
    ]
