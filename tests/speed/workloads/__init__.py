"""One module for each benchmark or kernel, with `rows(folder)`, which yields `measure.Row`s.

`folder` is an empty scratch folder for the workload's files. In a module that has a benchmark's
name, the first row's work is the one that the summary gives.
"""
