"""`python -m twinbench`, the same as the `twinbench` command."""

from twinbench._cli import main

if __name__ == "__main__":
    main()
