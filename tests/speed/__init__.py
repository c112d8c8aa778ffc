"""`make speed`: seeded workloads, timed against baselines in the same run."""
