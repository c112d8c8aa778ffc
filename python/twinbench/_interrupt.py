"""Copies of the installed scripts import this module. The code is in `dropins.interrupt`."""

from twinbench.dropins.interrupt import quiet_interrupt

__all__ = ["quiet_interrupt"]
