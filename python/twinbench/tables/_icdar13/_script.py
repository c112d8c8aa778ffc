"""Copies of the installed script import this module. The code is in `dropins.icdar13`."""

from twinbench.dropins.icdar13 import main

__all__ = ["main"]
