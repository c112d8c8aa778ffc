"""Copies of the installed script import this module. The code is in `dropins.tablebank`."""

from twinbench.dropins.tablebank import main

__all__ = ["main"]
