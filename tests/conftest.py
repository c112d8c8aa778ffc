import signal

import pytest

# Before the import, so that a failure inside the shared checks shows the values that differ.
pytest.register_assert_rewrite("support")

from support import Matlab  # noqa: E402


@pytest.fixture(scope="session", autouse=True)
def _ctrl_c_is_heard():
    """A run started in the background ignores Ctrl-C, and so would the processes that it tests."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def matlab(tmp_path_factory):
    """MATLAB or Octave, started on first use. With neither, the tests that use it fail."""
    bridge = Matlab(tmp_path_factory.mktemp("bridge"))
    yield bridge
    bridge.close()
