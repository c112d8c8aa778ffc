"""Random JSON, and the columns that a parsed document has."""

import json
import math

# Each is refused, or is mended or read by the general reader alone.
NOT_PLAIN = [
    *(b"", b" ", b"]", b"}", b"[", b"7", b'"a"', b"[]]", b"[[]", b"[] []", b"[}", b"{]", b"[]x"),
    *(b"[1,]", b"[,1]", b"[1 2]", b'{"a":1,}', b'{"a"}', b'{"a":}', b"{1:2}", b'{"a" 1}'),
    *(b"[01]", b"[1.]", b"[.5]", b"[+1]", b"[-]", b"[1.e2]", b"[1e]", b"[1e+]", b"[1-2]", b"[-01]"),
    *(b"[1e400]", b"[1.5.2]", b"[tru]", b"[truex]", b"[nul]", b"[-NaN]", b"[Inf]", b"[\x00]"),
    *(b'["]', b'["\\]', b'["\\"]', b'{"]', b'{"a":1,"a":2}', b'{"\\u0061":1}', b"[\x0c]"),
    b"[" * 300 + b"]" * 300,
    json.dumps({str(k): k for k in range(300)}).encode(),
    json.dumps([dict.fromkeys("abcdefghij", 1), *[{}] * 100]).encode(),
]
# These are plain, unless objects are to be taken as numbered lists.
NOT_NUMBERED = [
    *(b'{"07":1}', b'{"7a":1}', b'{"7 ":1}', b'{"7":1,"a":2}', b'{"7":1,"":2}', b'{"7.0":1}'),
    b'{"1234567890123456":1}',
]
BAD_TEXTS = [b'["\xff"]', b'["\\x"]', b'["a\nb"]', b'{"\xc3":1}', b'["\\u12"]']
NUMBERS = "0 -0 7 -12 0.5 1E2 1e-400 -2.5e+3 0.1234567890123456789 123456789012345678901234567890"
WORDS = '"" "a" "007" "é" "\\u00e9" "\\"]" "\\\\" "\\ud83d\\ude00" true false null NaN -Infinity'


def value(rng, depth):
    """Return the text of a value, with few keys, so that columns mix all kinds."""
    kind, blank = rng.randrange(4 if depth else 2), rng.choice(["", "", " ", "\n\t"])
    if kind < 2:
        return blank + rng.choice((NUMBERS, WORDS)[kind].split()) + blank
    keys = rng.sample(["x", "y", "", "é"], rng.randrange(4))
    members = [f'"{key}"{blank}:' * (kind == 3) + value(rng, depth - 1) for key in keys]
    return "[{"[kind - 2] + blank + ",".join(members) + "]}"[kind - 2]


def document(rng, count=12):
    """Return a list of mostly records."""
    records = (
        f'{{"x": {value(rng, 3)}}}' if rng.random() < 0.8 else value(rng, 2) for _ in range(count)
    )
    return f" [{', '.join(records)}]\n".encode()


def numbered_document(rng):
    """Return an object with whole numbers for keys, which may repeat."""
    keys = rng.choices([0, 7, 12, 2**32, 10**15 - 1], k=rng.randint(1, 6))
    members = (f' "{key}" :{value(rng, 2)}' for key in keys)
    return f"{{{','.join(members)}}}".encode()


def columns(values, path=()):
    """Return by path the kinds and values of a list of parsed values and of all inside them."""
    absent = object()
    marks = {type(None): "z", str: '"', list: "[", dict: "{", int: "n", float: "n", object: " "}
    kinds = "".join("ft"[v] if isinstance(v, bool) else marks[type(v)] for v in values)
    shown = [
        len(v) if kind == "[" else v if kind == '"' else _number(v) if kind == "n" else 0
        for v, kind in zip(values, kinds, strict=True)
    ]
    found, objects = {path: (kinds, shown)}, [v if isinstance(v, dict) else {} for v in values]
    if members := [member for v in values if isinstance(v, list) for member in v]:
        found |= columns(members, (*path, None))
    for key in {key for one in objects for key in one}:
        found |= columns([one.get(key, absent) for one in objects], (*path, key))
    return found


def scanned_columns(listed, texts):
    """Return the native scan's (parent, key, kinds, values) and texts in the form of `columns`."""
    texts, paths, found = json.loads(texts.decode()), [], {}
    for parent, key, kinds, values in listed:
        paths.append((*paths[parent], texts[key] if key >= 0 else None) if parent >= 0 else ())
        kinds = bytes(kinds).decode()
        pairs = zip(values, kinds, strict=True)
        found[paths[-1]] = kinds, [texts[int(v)] if k == '"' else _number(v) for v, k in pairs]
    return found


def _number(number):
    return "not a number" if math.isnan(number) else float(number)
