#!/usr/bin/env python3
"""Stands in for CascadeTabNet's TableBank script, with its paths as flags. See --help."""

from twinbench.tables._tablebank._script import main

if __name__ == "__main__":
    main()
