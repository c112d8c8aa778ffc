#!/usr/bin/env python3
"""Stands in for the BOP toolkit's script of this name, with the same flags. See --help."""

from twinbench.dropins.interrupt import quiet_interrupt

if __name__ == "__main__":
    with quiet_interrupt():
        from twinbench.dropins.bop import main

        main("detection")
