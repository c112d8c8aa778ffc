"""Holds `scripts`, which copies of the installed StereOBJ-1M scripts import."""
