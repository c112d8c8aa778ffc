#!/usr/bin/env python3
"""Stands in for CascadeTabNet's TableBank script, with its paths as flags. See --help."""

from twinbench.dropins.interrupt import quiet_interrupt

if __name__ == "__main__":
    with quiet_interrupt():
        from twinbench.dropins.tablebank import main

        main()
