import pytest

# Before the import, so that a failure inside the shared checks shows the values that differ.
pytest.register_assert_rewrite("support")

from support import Matlab  # noqa: E402


@pytest.fixture(scope="session")
def matlab(tmp_path_factory):
    """MATLAB or Octave, started on first use. With neither, the tests that use it fail."""
    bridge = Matlab(tmp_path_factory.mktemp("bridge"))
    yield bridge
    bridge.close()
