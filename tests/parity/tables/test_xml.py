"""MATLAB's XML reader accepts, reads and refuses what lxml does."""

import gzip
import random

import numpy as np
import pytest

from support.bridge import MatlabError
from twinbench import InputError
from twinbench.core.run import Run
from twinbench.formats.folders import list_files, without_ending
from twinbench.formats.xml import MOST_BYTES, parse_xml, read_xml_bytes, text_of, to_numbers

CLEAN = '<d>\n<c n="1" v="é>">a&amp;é<b/>z</c>\n<c n=\'2\'/></d>'
DECLARED = '<?xml version="1.0" encoding="{}"?>\n' + CLEAN
SAME_AS_CLEAN = {
    "clean": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "utf-16": DECLARED.format("UTF-16").encode("utf-16"),
    "utf-16 without a mark": DECLARED.format("UTF-16").encode("utf-16-be"),
    "saved again as utf-16": DECLARED.format("UTF-8").encode("utf-16"),
    "latin-1": DECLARED.format("ISO-8859-1").encode("latin-1"),
    "dos": DECLARED.format("cp437").encode("cp437"),
    "utf-16 with no mark or declaration": CLEAN.encode("utf-16-le"),
    "saved again with a mark": DECLARED.format("ISO-8859-1").encode("utf-8-sig"),
    "windows": DECLARED.format("windows-1252").encode("cp1252"),
    "namespace": CLEAN.replace("<d>", '<d xmlns="urn:x">').encode(),
    "prefix": CLEAN.replace("<d>", '<d xmlns:p="urn:x">')
    .replace("<c", "<p:c")
    .replace("</c", "</p:c")
    .encode(),
    "references": CLEAN.replace("é>", "&#233;&gt;").replace("é", "&#xE9;").encode(),
    "cdata": CLEAN.replace("a&amp;", "<![CDATA[a&]]>").encode(),
    "comments": CLEAN.replace("z", "<!-- <c> & <![CDATA[ -->z<?go <c>?><?é-1?>").encode(),
    "doctype": ('<!DOCTYPE d SYSTEM "absent.dtd">' + CLEAN).encode(),
    "entity": ('<!DOCTYPE d [<!ENTITY e "&#233;">]>' + CLEAN.replace("é", "&e;")).encode(),
}
MALFORMED = [
    *(b"", b" \n", b"text", b"<", b"<d", b"<d>", b"<d a", b'<d a="', b"<d><c></d>", b"<d></D>"),
    *(b"<d><a><b></a></b></d>", b"</d>", b"<d/><d/>", b"<d/>x", b"x<d/>", b"<d>a & b</d>"),
    *(b"<d>&nbsp;</d>", b"<d>&#0;</d>", b"<d>&#xD800;</d>", b"<d>&;</d>", b"<d>1 < 2</d>"),
    *(b'<d a="&"/>', b'<d a="<"/>', b"<d a=1/>", b"<d a/>", b'<d a="1"b="2"/>', b"<1/>"),
    *(b'<d a="1" a="2"/>', b"<d a=\"1'/>", b'<d></d a="1">', b"<d>\x0c</d>", b"<d>\xe9</d>"),
    *(b"<d><!-- a -- b --></d>", b"<d><!-- a</d>", b"<d><![CDATA[a</d>", b"<d>]]></d>"),
    *(b'\n<?xml version="1.0"?><d/>', b'<?xml encoding="UTF-8"?><d/>', b'<d x:a="1"/>'),
    *('<d\xa0a="1"/>'.encode(), '<d \xa0a="1"/>'.encode(), '<d a\xa0="1"/>'.encode()),
    *(b'<?xml version="1.0" encoding="UTF-16"?><d/>', b"<d/>\0\0", b"<![CDATA[a]]><d/>"),
    *(b'<?xml version="1.0" encoding="nonsense"?><d/>', b'<?xml version="1.0"?>', b"<p:d/>"),
    *(b'<!DOCTYPE d SYSTEM "absent.dtd"><d>&e;</d>', "<d>é</d>".encode("utf-16")[:-1]),
    *(b'<?= version="1.0"?><d/>', b"<d><?1a?></d>", b'<?xml"version?><d/>', b"<?a:b c?><d/>"),
    b'<?xml version="1.0" encoding="US-ASCII"?><d>\xe9</d>',
    *("<d/>".encode("utf-32"), "<d/>".encode("utf-32-be"), "<d>\uffff</d>".encode()),
]
HARMFUL = [
    b'<!DOCTYPE d [<!ENTITY e SYSTEM "other.txt">]><d>&e;</d>',
    b'<!DOCTYPE d [<!ENTITY % e SYSTEM "other.txt">%e;]><d/>',
    b'<!DOCTYPE d [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><d>&b;</d>',
    b'<!DOCTYPE d [<!ENTITY a "' + b"a" * 65 + b'">]><d>&a;</d>',
    b'<!DOCTYPE d [<!ATTLIST d n CDATA "1">]><d/>',
    '<!DOCTYPE d [<!ATTLIST d n CDATA "1">]><d/>'.encode("utf-16"),
]


def in_python(data):
    try:
        cells = list(parse_xml(data, "f.xml").iterdescendants("c"))
    except InputError as error:
        return error.identifier
    return [[text_of(cell), cell.get("n", ""), cell.get("v", "")] for cell in cells]


def in_matlab(matlab, data):
    code = """parsed = twinbench.formats.xml.parse_xml(uint8(data), 'f.xml');
        t = twinbench.formats.XmlTree({'f.xml'}, {parsed});
        c = t.descendants(t.roots(), 'c');
        found = [t.texts(c), t.attribute(c, 'n'), t.attribute(c, 'v')]';"""
    try:
        matlab.run(code, data=data)
    except MatlabError as error:
        return error.identifier or error.message
    flat = matlab.get("found")
    return [flat[k : k + 3] for k in range(0, len(flat), 3)]


@pytest.mark.parametrize("name", SAME_AS_CLEAN)
def test_files_as_people_save_them(matlab, name):
    expected = [["a&éz", "1", "é>"], ["", "2", ""]]
    assert in_python(SAME_AS_CLEAN[name]) == in_matlab(matlab, SAME_AS_CLEAN[name]) == expected


@pytest.mark.parametrize("data", MALFORMED)
def test_malformed(matlab, data):
    assert in_python(data) == in_matlab(matlab, data) == "twinbench:xml:malformed"


@pytest.mark.parametrize("data", HARMFUL)
def test_entities_that_read_files_or_multiply(matlab, data):
    assert in_python(data) == in_matlab(matlab, data) == "twinbench:xml:entity"


@pytest.mark.parametrize("data", [b"<d/>", b"<d><c/></d>", b'<d n="1"/>', b'<d><c n=""/></d>'])
def test_smallest_documents(matlab, data):
    assert in_python(data) == in_matlab(matlab, data) == [["", "", ""]] * data.count(b"<c")


# The ranges of characters that XML allows in a name, or at its start, begin or end at these.
EDGES = [0xB7, 0xD7, 0xF7, 0x300, 0x370, 0x37E, 0x2000, 0x200D, 0x2040, 0x2070, 0x2190, 0x2C00]
EDGES += [0x2FF0, 0x3000, 0xF900, 0xFDD0, 0xFDF0, 0x10001, 0xF0000, 0xC0]


@pytest.mark.parametrize("form", ['<c n{}="1"/>', "<{}c/>", "<?{}?>"])
def test_names_beyond_ascii(matlab, form):
    characters = [chr(edge + step) for edge in EDGES for step in (-1, 0, 1)]
    files = [f"<d>{form.format(one)}</d>".encode() for one in ["\N{NO-BREAK SPACE}", *characters]]
    code = """sound = true(size(files));
    for k = 1:numel(files)
        try, twinbench.formats.xml.parse_xml(files{k}, 'f'); catch, sound(k) = false; end
    end"""
    matlab.run(code, files=files)
    expected = [in_python(data) != "twinbench:xml:malformed" for data in files]
    assert not expected[0]
    assert matlab.get("sound").ravel().tolist() == expected


def test_random_damage_has_the_same_outcome(matlab):
    rng = random.Random(4)
    sound = b'<d><!--x--><c n="1\t&#9;" v=\'"\'>a&lt;<![CDATA[<]]><c>&#x1F600;</c></c> <c /></d>'
    for _ in range(250):
        at = rng.randrange(len(sound))
        put = rng.choice([b"", *(bytes([byte]) for byte in b"<>&\"'/= ;-]c\n")])
        data = sound[:at] + put + sound[at + rng.randrange(3) :]
        assert in_matlab(matlab, data) == in_python(data), data


@pytest.mark.parametrize("odd", ["3", "", "1 2", "1,5", "nan", "inf", "1e999", "1_0", "-", "٣"])
def test_numbers(matlab, odd):
    texts = [" 12 ", "-1.5e1", odd, "+.5"]
    expected = [12, -15, 3 if odd == "3" else np.nan, 0.5, np.nan]
    data = ("<d>" + "".join(f'<c n="{text}"/>' for text in texts) + "<c/></d>").encode()
    matlab.run("parsed = twinbench.formats.xml.parse_xml(data, 'f');", data=data)
    matlab.run("t = twinbench.formats.XmlTree({'f'}, {parsed});")
    np.testing.assert_equal(matlab.get("t.numbers(t.named('c'), 'n')").ravel(), expected)
    np.testing.assert_equal(to_numbers([*texts, None]), expected)


def test_many_files_make_one_tree(matlab):
    files = [b"<d><t><c/>\n<r><c/></r></t></d>", b"<d><t/><t>x<c>y</c></t></d>"]
    code = """parse = @(k) twinbench.formats.xml.parse_xml(files{k}, 'f');
    t = twinbench.formats.XmlTree({'a', 'b', 'c'}, {parse(1), [], parse(2)});"""
    matlab.run(code, files=files)
    for expression, expected in {
        "t.parent": [0, 1, 2, 2, 4, 0, 6, 6, 8],
        "t.document(t.named('c'))": [1, 1, 3],
        "t.children(t.named('t'), 'c')": [3, 9],
        "t.first_descendant(t.named('t'), 'c')": [3, 0, 9],
    }.items():
        assert matlab.get(expression).ravel().tolist() == expected
    assert matlab.get("t.texts(t.named('t'))") == ["\n", "", "xy"]
    assert matlab.get("t.where(5)") == "a, line 2"


def test_a_huge_file_is_refused(matlab, tmp_path):
    with (tmp_path / "big.xml").open("wb") as file:
        file.truncate(2 * MOST_BYTES)
    with pytest.raises(InputError, match="32 MiB"):
        read_xml_bytes(tmp_path / "big.xml")
    with pytest.raises(MatlabError, match="32 MiB"):
        matlab.run("twinbench.formats.xml.read_xml_bytes(file, []);", file=tmp_path / "big.xml")


def test_a_gzip_file_is_found_and_read(matlab, tmp_path):
    for name in ("a.xml.gz", "b.XML.GZ", "c.xml", "c.xml.gz", "d.gz"):
        (tmp_path / name).write_bytes(gzip.compress(f"<d>{name}</d>".encode()))
    files, run = list_files(tmp_path, ".xml"), Run.of("ctdar")
    expected = ["a.xml.gz", "b.XML.GZ", "c.xml"]
    assert [text_of(parse_xml(read_xml_bytes(file, run), "f")) for file in files] == expected
    assert [without_ending(file.name, ".xml") for file in files] == ["a", "b", "c"]
    (note,) = run.notes.worded(run.entry, frozenset())
    assert (note.code, note.count) == ("saved-form", 3)
    code = """[paths, names] = twinbench.formats.folders.list_files(folder, '.xml', 0);
    run = twinbench.core.Run.of('ctdar');
    read = @(p) twinbench.formats.xml.parse_xml(twinbench.formats.xml.read_xml_bytes(p, run), p);
    parsed = cellfun(read, paths, 'UniformOutput', false);
    t = twinbench.formats.XmlTree(paths, parsed);
    note = run.notes.worded(run.entry, {});"""
    matlab.run(code, folder=tmp_path)
    assert matlab.get("t.texts(t.roots())") == expected
    assert matlab.get("twinbench.formats.folders.without_ending(names, '.xml')") == ["a", "b", "c"]
    assert matlab.get("note.message") == note.message
