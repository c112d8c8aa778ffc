"""OmniLabel's rules, one pair and one box at a time."""

from naive.average_precision import THRESHOLDS, average_precision, match

GROUPS = ["categ", "descr", "descr_pos", "descr_s", "descr_m", "descr_l"]


def groups_of(label, is_positive):
    if label["anno_info"]["type"] != "object_description":
        return ["categ"]
    words = len(label["text"].split())
    length = "s" if words <= 3 else "m" if words <= 8 else "l"
    return ["descr", f"descr_{length}"] + ["descr_pos"] * is_positive


def is_outside(box, published):
    return published and box[2] * box[3] > 1e10


def truths_of(annotations, label_id, published):
    truths = []
    for one in annotations:
        times, is_crowd = one["description_ids"].count(label_id), bool(one.get("iscrowd"))
        is_counted = not is_crowd and not is_outside(one["bbox"], published)
        truth = {"box": one["bbox"], "is_crowd": is_crowd, "is_counted": is_counted}
        truth["is_void"] = published and one.get("id") == 0
        truths += [truth] * (times if published else min(times, 1))
    return truths if published else sorted(truths, key=lambda t: (t["box"], t["is_crowd"]))


def detections_of(records, label_id, published):
    found = [
        (score, one["bbox"])
        for one in records
        for named, score in zip(one["description_ids"], one["scores"], strict=True)
        if named == label_id
    ]
    return sorted(found, key=lambda one: (-one[0], [] if published else one[1]))[:100]


def judge(found, truths, threshold, published):
    """Yield (score, is_true) for the detections that are not dropped."""
    taken = match([box for _, box in found], truths, threshold)
    for (score, box), place in zip(found, taken, strict=True):
        if place is not None and not truths[place]["is_counted"]:
            continue
        is_true = place is not None and not truths[place]["is_void"]
        if is_true or not is_outside(box, published):
            yield score, is_true


def metrics(pred, gt, protocol):
    published = protocol == "published"
    counts = dict.fromkeys(GROUPS, 0)
    judged = {(group, threshold): [] for group in GROUPS for threshold in THRESHOLDS}
    for image in sorted(one["id"] for one in gt["images"]):
        annotations, records = (
            [one for one in side if one["image_id"] == image] for side in (gt["annotations"], pred)
        )
        for label in (one for one in gt["descriptions"] if image in one["image_ids"]):
            truths = truths_of(annotations, label["id"], published)
            found = detections_of(records, label["id"], published)
            for group in groups_of(label, bool(truths)):
                counts[group] += sum(truth["is_counted"] for truth in truths)
                for threshold in THRESHOLDS:
                    judged[group, threshold] += judge(found, truths, threshold, published)

    def figure(group, thresholds=THRESHOLDS, which=0):
        if not counts[group]:
            return -1 if published else None
        curves = (judged[group, threshold] for threshold in thresholds)
        values = [average_precision(one, counts[group], published, published) for one in curves]
        return sum(one[which] for one in values) / len(values)

    c, d = figure("categ"), figure("descr")
    found = {"ap": -1 if published else None}
    if counts["categ"] and counts["descr"]:
        found["ap"] = 2 * c * d / (c + d + 0.00001 * published) if c + d else 0
    found |= {f"ap_{group}": figure(group) for group in GROUPS}
    for group in ("descr", "categ"):
        found |= {f"ap50_{group}": figure(group, [0.5]), f"ap75_{group}": figure(group, [0.75])}
    found |= {f"ar_{group}": figure(group, which=1) for group in ("descr", "categ")}
    return found | {f"n_{group}": counts[group] for group in ("categ", "descr")}
