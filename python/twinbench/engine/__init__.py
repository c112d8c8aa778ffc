"""Runs any benchmark: its steps, its check, its intervals and its report."""
