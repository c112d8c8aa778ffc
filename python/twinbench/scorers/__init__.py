"""A package for each built-in benchmark. None imports another."""
