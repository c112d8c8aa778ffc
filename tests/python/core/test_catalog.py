import inspect
import pickle
import tomllib

import pytest

import twinbench
from support import CHECKOUT, FIXTURES
from twinbench.core import catalog

PRED = FIXTURES / "nlvd" / "missing-image" / "level_0.txt"


def test_the_catalog_and_the_package_have_one_version():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert twinbench.__version__ == project["version"]
    assert f"\nversion: {project['version']}\n" in (CHECKOUT / "CITATION.cff").read_text("utf-8")


@pytest.mark.parametrize("benchmark", twinbench.benchmarks())
def test_the_typed_function_has_the_catalogs_options(benchmark):
    entry = catalog.entry(benchmark)
    name = f"evaluate_{benchmark}"
    families = twinbench.grounding, twinbench.nlvd, twinbench.pose, twinbench.tables
    (family,) = (one for one in families if name in one.__all__)
    parameters = inspect.signature(getattr(family, name)).parameters
    assert set(parameters) == {"pred", "gt", *(option.name for option in entry.options)}


@pytest.mark.parametrize("benchmark", twinbench.benchmarks())
def test_no_path_enters_a_signature(benchmark):
    for option in catalog.entry(benchmark).options:
        allowed = ["never"] if option.type.startswith("path") else ["never", "always", "changed"]
        assert option.signature in allowed


def test_the_environment_sets_the_default_backend(monkeypatch):
    monkeypatch.setenv("TWINBENCH_BACKEND", "quantum")
    with pytest.raises(twinbench.InputError, match="TWINBENCH_BACKEND") as raised:
        twinbench.evaluate("nlvd", PRED, "unused")
    assert pickle.loads(pickle.dumps(raised.value)).identifier == "twinbench:options:value"
