"""The command line refuses an output that would harm an input, before it reads anything."""

import pytest

import twinbench
from support.command import run_twinbench
from twinbench.formats.output import write_whole


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("eval ctdar res --gt gt --items gt/a.xml", "read as input"),
        ("eval teds res --gt gt --items res/deep/../new.csv", "read as input"),
        ("eval stereobj p --gt g --objects-dir gt --items gt/a.xml", "read as input"),
        ("eval tablebank p --gt g --lines-file gt/a.xml --items gt/a.xml", "named twice"),
        ("eval ctdar p --gt g --save gt/a.xml", "ends in .mat"),
        ("report a.mat --json --breakdown", "prints nothing else"),
    ],
)
def test_a_harmful_output_is_refused(tmp_path, words, cause):
    truth = tmp_path / "gt" / "a.xml"
    write_whole(truth, b"labels")
    (tmp_path / "res").mkdir()
    done = run_twinbench(*words.split(), cwd=tmp_path)
    assert (done.returncode, cause in done.stderr) == (2, True)
    assert truth.read_bytes() == b"labels"


def test_the_current_folder_is_no_file_to_write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(twinbench.InputError, match="Cannot write"):
        write_whole(".", b"")
    assert not any(tmp_path.iterdir())
