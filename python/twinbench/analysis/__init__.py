"""What is built on top of scoring, once for every benchmark."""
