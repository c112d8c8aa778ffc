#!/usr/bin/env python3
"""Stands in for CascadeTabNet's ICDAR 2013 script: scores the regions in the current folder."""

from twinbench.dropins.interrupt import quiet_interrupt

if __name__ == "__main__":
    with quiet_interrupt():
        from twinbench.dropins.icdar13 import main

        main()
