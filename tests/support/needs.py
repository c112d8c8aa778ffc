"""Programs that a developer may lack, but CI may not."""

import os

import pytest


def skip_outside_ci(reason):
    """Skip the test, or fail it under CI=true, where a skip would go unseen."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)
