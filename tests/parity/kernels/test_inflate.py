"""The inflater that MATLAB itself uses, on both back ends, against zlib."""

import gzip
import io
import random
import zlib

import pytest

CODE = """
choice = twinbench.kernels.backends.choose('inflate', {'backend', backend});
inflate = @(data) twinbench.formats.compression.inflate_members(data, limit, choice);
[outs, sounds] = cellfun(inflate, files, 'UniformOutput', false);
"""
BACKENDS = pytest.mark.parametrize("backend", ["portable", "native"])


def inflated(matlab, backend, files, limit=1e9):
    """Return each file's content, or None where it is refused."""
    matlab.run(CODE, backend=backend, files=files, limit=limit)
    pairs = zip(matlab.get("outs"), matlab.get("sounds"), strict=True)
    return [out.tobytes() if sound else None for out, sound in pairs]


@BACKENDS
def test_each_kind_of_block_and_header(matlab, backend):
    rng = random.Random(0)
    pieces = [b"stored", b"", b"fixed" * 90, bytes(rng.choices(b"<cell/> 0123", k=700)) * 2]
    named = io.BytesIO()
    with gzip.GzipFile("name", "wb", fileobj=named) as file:
        file.write(pieces[3])
    members = [gzip.compress(pieces[0], 0), *map(gzip.compress, pieces[1:3]), named.getvalue()]
    assert inflated(matlab, backend, [b"".join(members) + bytes(20)]) == [b"".join(pieces)]


@BACKENDS
def test_every_cut_and_every_changed_byte_is_damage(matlab, backend):
    data = gzip.compress(bytes(random.Random(0).choices(b"<a/>", k=70)))
    assert data[10] >> 1 & 3 == 2, "The block has codes of its own."
    broken = [data[:end] for end in range(len(data))]
    broken += [data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :] for at in range(10, len(data))]
    broken += [data[:3] + bytes([flag]) + bytes([255]) * 30 for flag in (4, 8, 16)]
    assert inflated(matlab, backend, broken) == [None] * len(broken)


@BACKENDS
def test_it_stops_at_the_limit(matlab, backend):
    assert inflated(matlab, backend, [gzip.compress(bytes(10**6))], 1000) == [None]
    assert 1000 < matlab.get("numel(outs{1})") <= 1000 + 258
    assert inflated(matlab, backend, [gzip.compress(bytes(1000))], 1000) == [bytes(1000)]


def test_long_words_far_copies_and_many_blocks(matlab):
    rng = random.Random(0)
    skewed = bytes(rng.choices(range(256), [0.8**k + 1e-5 for k in range(256)], k=200_000))
    starts = (rng.randrange(32_000) for _ in range(3000))
    copies = skewed[:32_000] + b"".join(skewed[at : at + rng.randrange(300)] for at in starts)
    contents = [skewed, copies, rng.randbytes(150_000)]
    for strategy in (zlib.Z_DEFAULT_STRATEGY, zlib.Z_HUFFMAN_ONLY, zlib.Z_FIXED):
        packers = [zlib.compressobj(wbits=31, strategy=strategy) for _ in contents]
        files = [
            one.compress(data) + one.flush() for one, data in zip(packers, contents, strict=True)
        ]
        assert inflated(matlab, "native", files) == contents


@pytest.mark.parametrize("size", [0, 1, 3, 4, 508, 509, 4092, 4093, 100_001])
def test_crc32(matlab, size):
    data = random.Random(size).randbytes(size)
    matlab.run("crc = twinbench.formats.checksums.crc32(reshape(data, 1, []));", data=data)
    assert matlab.get("crc") == zlib.crc32(data)
