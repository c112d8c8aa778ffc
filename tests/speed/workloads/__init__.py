"""One module for each benchmark or kernel, with `rows(folder)`, which yields `measure.Row`s.

`folder` is an empty scratch folder for the workload's files.
"""
