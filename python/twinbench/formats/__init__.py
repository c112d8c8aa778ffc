"""Files in and out. Nothing here knows a benchmark's rules."""
