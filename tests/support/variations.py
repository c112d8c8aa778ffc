"""The ways in which people save the same content, and in which files get damaged."""

import gzip
import re

TEXT = (".txt", ".json", ".jsonl", ".xml", ".xyz", ".obj", ".csv", ".html")
_JSON_STRING = r'("(?:[^"\\]|\\.)*")'


def _rewritten(change, encoding="utf-8"):
    def vary(file):
        text = change(file.read_text(encoding="utf-8"))
        if file.suffix == ".xml" and encoding.startswith(("utf-16", "iso")):
            body = re.sub(r"^<\?xml.*?\?>", "", text)
            text = f'<?xml version="1.0" encoding="{encoding}"?>{body}'
        file.write_bytes(text.encode(encoding, "xmlcharrefreplace"))
        return file

    return vary


def _outside_strings(pattern, replacement):
    def change(text):
        parts = re.split(_JSON_STRING, text)
        parts[::2] = [re.sub(pattern, replacement, part) for part in parts[::2]]
        return "".join(parts)

    return _rewritten(change)


def _gzipped(file):
    file.write_bytes(gzip.compress(file.read_bytes()))
    return file.rename(f"{file}.gz")


def _littered(file):
    junk = b"\x00\x05\x16\x07\x00\x02Mac OS X"
    (file.parent / "__MACOSX").mkdir(exist_ok=True)
    for name in (".DS_Store", f"._{file.name}", f"__MACOSX/{file.name}"):
        (file.parent / name).write_bytes(junk)
    return file


def _read_only(file):
    file.chmod(0o444)
    file.parent.chmod(0o555)
    return file


def _with_namespace(text):
    return re.sub(r"<(\w+)", r'<\1 xmlns="urn:example:tables"', text, count=1)


# Each takes a file of one of its types, changes it in place, and returns its new path.
VARIATIONS = {
    "bom": (TEXT, _rewritten(str, "utf-8-sig")),
    "utf-16": (TEXT, _rewritten(lambda text: text.replace("\n", "\r\n"), "utf-16")),
    "crlf": (TEXT, _rewritten(lambda text: text.replace("\n", "\r\n"))),
    "blank-lines": (TEXT[:-1], _rewritten(lambda text: text.replace("\n", "\n\n") + "\n")),
    "gzip": (TEXT, _gzipped),
    "upper-case": ((*TEXT, ".ply", ".pdf"), lambda f: f.rename(f.with_suffix(f.suffix.upper()))),
    "litter": (TEXT, _littered),
    "read-only": (TEXT, _read_only),
    "trailing-commas": ((".json",), _outside_strings(r"(?<![\[{\s])(\s*[\]}])", r",\1")),
    "json-exponents": (
        (".json",),
        _outside_strings(r"(?<![\w.+])(?<![eE]-)([\d.]+)(?![\w.])", r"\1E+0"),
    ),
    "json-tabs": ((".json",), _outside_strings(" ", "\t")),
    "namespace": ((".xml",), _rewritten(_with_namespace)),
    "latin-1": ((".xml",), _rewritten(str, "iso-8859-1")),
    "tabs": ((".xyz", ".obj", ".txt"), _rewritten(lambda text: text.replace(" ", "\t"))),
    "commas": ((".xyz",), _rewritten(lambda text: text.replace(" ", ","))),
    "header": ((".xyz",), _rewritten(lambda text: f"# a scan\nx y z\n{text}")),
}

_TOKENS = [b"", b"-", b"0", b"-1", b"1e400", b"99999999999", b"NaN", b"null", b"[]", b"{}", b'""']
_TOKENS += [b'"', b",", b"<", b"&", b"\n", b"\x00", b"\xff", "é".encode()]


def mutated(data, rng):
    """Return bytes with one fault: a cut, a flipped bit, or a token lost, doubled or changed."""
    tokens = list(re.finditer(rb'"[^"\n]*"|-?[\w.]+|\S', data))
    start, end = rng.choice(tokens).span()
    kind = rng.randrange(6)
    if kind == 0:
        return data[:start]
    if kind == 1:
        return data[:start] + bytes([data[start] ^ 1 << rng.randrange(8)]) + data[start + 1 :]
    if kind == 2:
        return data[:end] + data[start:]
    if kind == 3:
        return data[:start] + rng.choice(tokens)[0] + data[end:]
    return data[:start] + rng.choice(_TOKENS) + data[end:]
