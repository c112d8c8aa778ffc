"""The toy detector writes the same files, and earns the same scores, in both languages."""

from twinbench.demos import nlvd


def test_same_results_and_scores(matlab, tmp_path, capsys):
    nlvd.run(None, tmp_path / "py")
    printed = matlab.run("twinbench.demos.nlvd('', root);", root=tmp_path / "m")
    python, twin = (
        {path.name: path.read_bytes() for path in (tmp_path / name).glob("results/vg_v1/demo/*")}
        for name in ("py", "m")
    )
    assert {"level_0.txt", "level_1.txt", "level_2.txt", "test_level2_AP.txt"} <= python.keys()
    assert twin == python
    assert printed.splitlines()[-1] == capsys.readouterr().out.splitlines()[-1]
