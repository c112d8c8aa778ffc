"""`describe` prints one text everywhere, and its metric keys are those of real reports."""

import json
import re

import pytest

import twinbench
from support import CHECKOUT, MatlabError
from support.command import run_twinbench
from support.samples import SAMPLES, Sample
from twinbench.core import catalog

EXAMPLE = CHECKOUT / "examples" / "pointing"


def described(capsys, matlab, *benchmark):
    twinbench.describe(*benchmark)
    text = capsys.readouterr().out
    assert matlab.run("twinbench.describe(a{:})", a=benchmark) == text
    return text


def words(text):
    return " ".join(text.split())


def pattern_of(key, keys):
    """<T>, <K> and <N> are numbers, <key> is the end of a key, and any other gap is a name."""
    gaps = {"T": r"[\d.]+", "K": r"\d+", "N": r"\d+", "error": "ad|add|adi"}
    if "<key>" in key:
        ends = (other.rpartition("/")[2] for other in keys if "<key>" not in other)
        gaps["key"] = "|".join(pattern_of(end, keys) for end in ends)
    parts = re.split(r"<(\w+)>", key)
    return "".join(f"({gaps.get(p, '.+')})" if k % 2 else re.escape(p) for k, p in enumerate(parts))


def assert_keys_agree(benchmark, real):
    keys = [metric["key"] for metric in catalog.entry(benchmark).metric_keys]
    fitting = {key: set(filter(re.compile(pattern_of(key, keys)).fullmatch, real)) for key in keys}
    assert real.difference(*fitting.values()) == set(), "not described"
    assert [key for key in keys if not fitting[key]] == [], "in no report"


@pytest.mark.parametrize("benchmark", twinbench.benchmarks())
def test_all_of_an_entry_is_printed_alike(capsys, matlab, benchmark):
    text, entry = described(capsys, matlab, benchmark), catalog.entry(benchmark)
    assert max(map(len, text.splitlines())) <= 80
    assert [form["language"] for form in entry.in_memory] == ["Python", "MATLAB"]
    expected = [f"pred {entry.pred}", f"gt {entry.gt}", *(f["help"] for f in entry.in_memory)]
    expected += [f"{metric['key']} {metric['help']}" for metric in entry.metric_keys]
    expected += [part for option in entry.options for part in (f"{option.name} (", option.help)]
    assert [part for part in expected if part not in words(text)] == []


@pytest.mark.parametrize("benchmark", twinbench.benchmarks())
def test_the_described_keys_are_those_of_reports(benchmark, tmp_path):
    real = set()
    for name in (name for name in SAMPLES if name.startswith(f"{benchmark}/")):
        given = Sample.copied(name, tmp_path / name).given
        if benchmark == "bop":
            listed = given["gt"] / "test_targets_bop19.json"
            detected = twinbench.evaluate("bop", **given, task="detection", targets_file=listed)
            real |= detected.metrics.keys()
            given |= {"errors": catalog.entry("bop").options[0].choices, "ycb_auc": True}
        elif benchmark == "tablebank":
            other = Sample.copied(name, tmp_path / "latex").given
            given = {key: [given[key], other[key]] for key in ("pred", "gt")}
            given["subset_names"] = ["word", "latex"]
        for protocol in ("published", "strict"):
            real |= twinbench.evaluate(benchmark, **given, protocol=protocol).metrics.keys()
    assert_keys_agree(benchmark, real)


def test_the_command_the_list_and_a_wrong_name(capsys, matlab):
    text = described(capsys, matlab, "BOP")
    assert run_twinbench("describe", "bop").stdout == text
    assert matlab.call("twinbench.describe", "bop") + "\n" == text
    assert "visib_gt_min (a number from -1 up to 1; default: -1) Count" in words(text)
    assert "default: TWINBENCH_BACKEND if set, else auto" in words(text)
    assert re.findall(r"(?m)^  (\w+)", described(capsys, matlab)) == twinbench.benchmarks()
    done = run_twinbench("describe", "bpo")
    with pytest.raises(MatlabError) as raised:
        matlab.call("twinbench.describe", "bpo")
    assert (done.returncode, done.stderr) == (2, f"error: {raised.value.message}\n")


@pytest.fixture
def register(tmp_path, matlab, monkeypatch):
    """Register the example's entry with some keys changed, or taken out by None."""

    def changed(**changes):
        entry = json.loads((EXAMPLE / "pointing.json").read_bytes()) | changes
        entry = {key: value for key, value in entry.items() if value is not None}
        file = tmp_path / "entry.json"
        file.write_text(json.dumps(entry, ensure_ascii=False), encoding="utf-8")
        monkeypatch.setenv("TWINBENCH_PATH", str(file))
        matlab.run("setenv('TWINBENCH_PATH', file);", file=file)

    yield changed
    matlab.run("setenv('TWINBENCH_PATH', '');")


def test_a_benchmark_from_outside(capsys, matlab, register):
    register(python=str(EXAMPLE / "pointing.py"))
    assert "accuracy The share of" in words(described(capsys, matlab, "pointing"))
    report = twinbench.evaluate("pointing", EXAMPLE / "data/first.json", EXAMPLE / "data/gt.json")
    assert_keys_agree("pointing", set(report.metrics))

    register(metric_keys=None, options=None)
    text = words(described(capsys, matlab, "pointing"))
    assert "no metric_keys" in text
    assert "headline accuracy" in text


def test_an_entrys_text_stays_text(capsys, matlab, register):
    option = {"type": "numbers", "signature": "never", "help": ""}
    register(
        pred="é " * 40 + "\n100%s \\n " + "x" * 70,
        metric_keys=[{"key": "précision", "help": "à  " * 30}, {"key": "k" * 21, "help": ""}],
        in_memory=[{"language": "Python", "help": "A dict."}],
        options=[
            option | {"name": "a", "default": [0.1, 2], "choices": [0.1, 2, 3]},
            option | {"name": "b", "default": [], "max": 0},
            option | {"name": "c", "type": "boolean", "default": False},
        ],
    )
    text = words(described(capsys, matlab, "pointing"))
    assert "100%s \\n" in text
    assert "a (any of 0.1, 2, 3; default: 0.1,2) b (numbers up to 0) c (true or false;" in text


@pytest.mark.parametrize("key", ["metric_keys", "in_memory"])
def test_a_faulty_list_is_refused_alike(matlab, register, key):
    register(**{key: ["accuracy"]})
    with pytest.raises(twinbench.InputError, match=f"{key} must be a list of objects") as ours:
        twinbench.describe("pointing")
    with pytest.raises(MatlabError) as theirs:
        matlab.call("twinbench.describe", "pointing")
    assert theirs.value.message == str(ours.value)
