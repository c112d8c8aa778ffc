"""Primitives with interchangeable back ends. They hold arithmetic, never a benchmark's rules."""
