"""Slow, plain implementations of each benchmark's rules, which share no code with the product."""
