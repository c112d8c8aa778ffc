"""Archives give the same members in both languages, and put nothing on the disk."""

import gzip
import io
import lzma
import random
import stat
import tarfile
import zipfile

import pytest

from naive.icdar13_inputs import document, row, write_files
from support.bridge import MatlabError
from support.parity import assert_same_outcome, assert_same_refusal
from twinbench import InputError
from twinbench.formats.archives import read_archive
from twinbench.tables import write_ctdar

WANTED = {
    "../up.xml": b"<up/>",
    "./a.XML": b"",
    "deep/" * 30 + "b.xml": random.Random(0).randbytes(70_000),
    "é.xml": b"<d>" + b"<cell/>" * 500 + b"</d>",
}
FILES = {**WANTED, "__MACOSX/a.xml": b"x", "out/._a.xml": b"x", "notes.txt": b"x"}


def tar_of(files, form=tarfile.PAX_FORMAT):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=form) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content or b"")
            if content is None:
                entry.type, entry.linkname = tarfile.SYMTYPE, "é.xml"
            archive.addfile(entry, io.BytesIO(content or b""))
    return buffer.getvalue()


def zip_of(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFLNK if content is None else stat.S_IFREG) << 16
            archive.writestr(entry, "é.xml" if content is None else content, method)
    return buffer.getvalue()


def zip64_of(files):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(zipfile, "ZIP64_LIMIT", 500)
        return zip_of(files)


PACKERS = {
    "pax": tar_of,
    "gnu": lambda files: tar_of(files, tarfile.GNU_FORMAT),
    "ustar": lambda files: tar_of(files, tarfile.USTAR_FORMAT),
    "gzip": lambda files: gzip.compress(tar_of(files)),
    "padded gzip": lambda files: gzip.compress(tar_of(files)) + bytes(100),
    "zip": zip_of,
    "stored zip": lambda files: zip_of(files, zipfile.ZIP_STORED),
    "zip64": zip64_of,
}


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at:][1:]


def read_in_matlab(matlab, path):
    matlab.run("m = twinbench.formats.archives.read_archive(file, '.xml');", file=path)
    columns = (matlab.get("m.path"), matlab.get("m.content"), matlab.get("num2cell(m.is_link)"))
    return [
        (name, None if link else data.tobytes()) for name, data, link in zip(*columns, strict=True)
    ]


@pytest.mark.parametrize("kind", PACKERS)
def test_members(matlab, tmp_path, kind):
    path = tmp_path / "in" / "it's $(a) [1].tgz"
    path.parent.mkdir()
    path.write_bytes(PACKERS[kind]({**FILES, "link.xml": None}))
    expected = sorted({**WANTED, "link.xml": None}.items())
    assert read_archive(path, ".xml")[0] == expected
    assert read_in_matlab(matlab, path) == expected
    assert set(tmp_path.rglob("*")) == {path.parent, path}


REFUSED = {
    "empty": lambda: b"",
    "text": lambda: b"<document/>" * 100,
    "gzip of text": lambda: gzip.compress(b"<document/>"),
    "cut gzip": lambda: PACKERS["gzip"](FILES)[:-6],
    "gzip checksum": lambda: flipped(PACKERS["gzip"](FILES), -6),
    "cut tar": lambda: tar_of(FILES)[:1024],
    "tar header": lambda: flipped(tar_of(FILES), 1030),
    "cut zip": lambda: zip_of(FILES)[:-30],
    "zip checksum": lambda: flipped(PACKERS["stored zip"](FILES), 5000),
    "other method": lambda: zip_of(FILES, zipfile.ZIP_BZIP2),
    "xz": lambda: lzma.compress(tar_of(FILES)),
    "swollen text": lambda: gzip.compress(b"?" * (1 << 20)) * 65,
    "swollen gzip": lambda: gzip.compress(bytes(1 << 20)) * 65,
    "swollen zip": lambda: zip_of({"a.xml": bytes(65 << 20)}),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusals(matlab, tmp_path, name):
    (tmp_path / "a").write_bytes(REFUSED[name]())
    with pytest.raises(InputError) as python:
        read_archive(tmp_path / "a", ".xml")
    with pytest.raises(MatlabError) as twin:
        read_in_matlab(matlab, tmp_path / "a")
    cause = "size" if "swollen" in name else "damaged"
    assert python.value.identifier == twin.value.identifier == f"twinbench:archive:{cause}"


@pytest.mark.parametrize(("kind", "notes"), [("gzip", []), ("zip", ["other-archive"])])
def test_an_archive_scores_as_its_folder(matlab, tmp_path, kind, notes):
    (page,) = write_ctdar(tmp_path / "gt", {"p": [[0, 0, 9, 9]]})
    inputs = (tmp_path / "a", tmp_path / "gt")
    inputs[0].write_bytes(PACKERS[kind]({"out\\p.xml": page.read_bytes(), "q.xml": None}))
    report = assert_same_outcome(matlab, "ctdar", *inputs, track="A")
    assert report.metrics["wavg_f1"] == 1
    assert [note.code for note in report.notes] == [*notes, "archive-links"]

    inputs[0].write_bytes(PACKERS[kind]({"notes.txt": b""}))
    assert_same_refusal(matlab, "ctdar", *inputs, "ctdar:noMatch", track="A")


@pytest.mark.parametrize("kind", ["gzip", "zip"])
def test_an_archive_of_icdar_2013_results(matlab, tmp_path, kind):
    table = document(row("a", "b")).encode()
    gt = write_files(tmp_path / "gt", {f"{name}-str.xml": table for name in "de"})
    members = {"run/7/d-str-result.xml": table, "run/7/old/d-str-result.xml": b"never read"}
    (tmp_path / "a").write_bytes(PACKERS[kind](members | {"e-str-result.xml": None}))
    report = assert_same_outcome(matlab, "icdar13", tmp_path / "a", gt, task="str")
    assert report.metrics["f1"] == 1 / 2
    assert {"archive-links", "hidden-files", "missing-file"} <= {note.code for note in report.notes}

    (tmp_path / "a").write_bytes(PACKERS[kind]({"run/d.xml": table}))
    for pred, truth, cause, words in [
        (tmp_path / "a", gt, "icdar13:noMatch", "such as d-str-result.xml; it has d.xml."),
        (gt / "d-str.xml", gt, "archive:damaged", "is a single XML file"),
        (gt, tmp_path / "a", "file:missing", "If it is an archive, unpack it."),
    ]:
        refusal = assert_same_refusal(matlab, "icdar13", pred, truth, cause, task="str")
        assert words in str(refusal)
        with pytest.raises(MatlabError, match=words):
            matlab.run("twinbench.evaluate(inputs{:});")


def test_every_cut_and_every_changed_byte_of_a_gzip_file_is_damage(matlab):
    data = gzip.compress(b"<cell/> 0123" * 9)
    broken = [data[:end] for end in range(len(data))]
    broken += [flipped(data, at) for at in range(10, len(data))]
    code = """causes = cell(size(files));
    for k = 1:numel(files)
        try, twinbench.formats.compression.inflate_gzip(files{k}, 'f');
        catch e, causes{k} = e.identifier; end
    end"""
    matlab.run(code, files=broken)
    assert matlab.get("causes") == ["twinbench:archive:damaged"] * len(broken)
