"""What the Python and parity tests share: paths, the MATLAB bridge and the parity check."""

from support.bridge import Matlab, MatlabError
from support.parity import assert_same_outcome
from support.paths import CHECKOUT, FIXTURES

__all__ = ["CHECKOUT", "FIXTURES", "Matlab", "MatlabError", "assert_same_outcome"]
