"""Copies of the installed scripts import this module. The code is in `dropins.stereobj`."""

from twinbench.dropins.stereobj import overall, single_class

__all__ = ["overall", "single_class"]
