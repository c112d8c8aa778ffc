"""Labelled rows read by regular expressions, places found by sorting, and texts to try them on."""

import math
import random
import re

_NUMBER = rb"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?(?![\d.eE+-])"
_GAP = rb"[ \t,]*"

HARD_NUMBERS = [
    *("0", "-0", "+7", "1.", ".5", "-.5e1", "1.e2", "10.000", "1E+2", "25e-1", "0.1", "007"),
    *("999999999999999", "9007199254740993", "9007199254740992.5", "1e23", "8.41e21"),
    *("18446744073709551617", "0.30000000000000004", "1.7976931348623157e308", "4.9e-324"),
    *("2.2250738585072011e-308", "2.4703282292062328e-324", "1e-999", "0e99999999999999999999"),
    *("1.00000000000000011102230246251565404236316680908203125", "1" + "0" * 308),
    *("1.00000000000000011102230246251565404236316680908203126", "0." + "0" * 400 + "1"),
]
NOT_NUMBERS = [
    *("nan", "inf", "1e999", "-1.8e308", "9" * 309, "-", ".", "1e", "1e+", "e5", "--1", "1-2"),
    *("1.2.3", "1e2e3", "1e2.5", "0x1", ".e1", "-.", "1e+-2", "1+", "1e-.5", "-e1", "1d2", ""),
]


def scan_line(line, width):
    """Return the kind of a line (blank, no colon, malformed, sound), its label and its rows."""
    if b":" not in line:
        return int(any(byte > 32 for byte in line)), 0, []
    row = rb"\[(?:%s%s){%d}%s\]%s" % (_GAP, _NUMBER, width, _GAP, _GAP)
    if not re.fullmatch(rb"%s%s%s:%s(?:%s)*" % (_GAP, _NUMBER, _GAP, _GAP, row), line):
        return 2, 0, []
    label, *values = map(float, re.findall(_NUMBER, line))
    if not all(map(math.isfinite, [label, *values])):
        return 2, 0, []
    return 3, label, [values[k : k + width] for k in range(0, len(values), width)]


def scan(text, width):
    """Return each line as start, kind, label, rows and rows with a fraction; and all rows."""
    lines, all_rows, start = [], [], 0
    for line in text.split(b"\n")[:-1]:
        kind, label, rows = scan_line(line, width)
        fractional = sum(any(value % 1 for value in row[:-1]) for row in rows)
        lines.append([start, kind, label, len(rows), fractional])
        all_rows += rows
        start += len(line) + 1
    return lines, all_rows


def texts():
    """Return texts of rows of five numbers, by name."""
    words = HARD_NUMBERS + NOT_NUMBERS
    forms = ("{}: [1 2 3 4 5]\n", "\t1: [{}, 2, 3, 4, 5]\n", "\t1: [1, 2, 3, 4, {}]\n")
    return {
        "one blank line": b"\n",
        "one header": b"7:\n",
        "one row": b"-1.5:[1 2 3 4 5]\n",
        "one point": b".\n",
        "cut short": b"".join(b"1: [1, 2, 3, -4.5, 6e-1]"[:k] + b"\n" for k in range(25)),
        "hard numbers": "".join(form.format(word) for form in forms for word in words).encode(),
        "whole numbers of every length": _whole_numbers(random.Random(1), 1_500),
        "one long line": b"1:\n 2:" + b" [1, 2, 3, 4, 0.5]" * 8_000 + b"\n3:\n",
        "damaged": _damaged_lines(random.Random(0), 2_000),
    }


def _whole_numbers(rng, count):
    """Rows as result files have them, some with a byte changed; the native scan skips through."""
    lines = []
    for _ in range(count):
        numbers = (str(rng.randrange(10 ** rng.choice([1, 2, 3, 4, 9, 14]))) for _ in range(4))
        row = bytearray(f"[{', '.join(numbers)}, 0.5]".encode())
        if rng.random() < 0.5:
            place = rng.randrange(len(row))
            row[place : place + rng.randrange(2)] = rng.choices(
                b"/:, .-0\xb0\xb9", k=rng.randrange(2)
            )
        lines.append(b"\t1: " + row + b"\n")
    return b"".join(lines)


def _damaged_lines(rng, count):
    def number():
        value = rng.uniform(-1, 1) * 10 ** rng.randint(-8, 8)
        return rng.choice(["{:.0f}", "{:.0f}", "{:.6f}", "{!r}", "{:.9e}", "{:.12f}"]).format(value)

    lines = []
    for _ in range(count):
        rows = (", ".join(number() for _ in range(5)) for _ in range(rng.randrange(4)))
        line = bytearray(f"\t{rng.randrange(99)}:{''.join(f' [{row}]' for row in rows)}".encode())
        for _ in range(rng.choice([0, 0, 1, 1, 3])):
            place = rng.randrange(len(line) + 1)
            added = rng.choices(b"0123456789+-.eE[]:, \t\n\0\v\xe9x/", k=rng.randrange(2))
            line[place : place + rng.randrange(2)] = added
        lines.append(line + b"\n")
    return b"".join(lines)


def places(values, start, count, group, marks):
    """Return larger, equal and equal-and-earlier counts for each mark, overall and in its group."""
    listed = [
        (g, v) for s, n, g in zip(start, count, group, strict=True) for v in values[s : s + n]
    ]

    def place(mark, rivals):
        value = listed[mark][1]
        equal = [k for k in rivals if listed[k][1] == value]
        return [sum(listed[k][1] > value for k in rivals), len(equal), equal.index(mark)]

    everyone = range(len(listed))
    return (
        [place(mark, everyone) for mark in marks],
        [place(mark, [k for k in everyone if listed[k][0] == listed[mark][0]]) for mark in marks],
    )


def marked_list(seed):
    """Return values, start, count, group and marks, with many ties and some empty runs."""
    rng = random.Random(seed)
    values = [rng.choice([0.0, -0.0, 1.0, round(rng.gauss(0, 1), 1)]) for _ in range(200)]
    values += rng.choice([[], [], [1.7e308, -1.7e308] * 9, [5e-324, 1e-300] * 9, [1e9] * 9])
    count = [rng.randint(1, 9)] + [rng.randrange(9) for _ in range([0, 1, 20, 90][seed % 4])]
    rng.shuffle(count)
    start = [rng.randint(0, len(values) - n) for n in count]
    group = sorted(rng.randint(1, 8) for _ in count)
    marks = sorted(rng.sample(range(sum(count)), rng.randint(0, sum(count) // 3 + 1)))
    return values, start, count, group, marks
