"""Geometry, matching and explanations that several benchmarks share."""
