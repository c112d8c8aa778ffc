"""Hold Octave to MATLAB's rules.

A copy of the MATLAB code takes the branches meant for MATLAB, and logs what MATLAB would refuse.
This cannot show UTF-16 text, MATLAB's regexp, its class rules, its file input and output, or speed.

| part | does |
|---|---|
| `rewrite.py` | puts checks into the code, and renames calls to the shims |
| `checks/` | the rules |
| `runs/` | a seeded fault for each rule, and the branches that the MATLAB suite does not take |
| `shims/` | `matlab_NAME.m` answers as MATLAB's NAME does; the others are missing from Octave |
| `launch.py`, `octave` | keep the copy up to date, and start Octave on it |
| `__main__.py` | `make test-matlab-rules` |
"""
