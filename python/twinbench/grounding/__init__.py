"""Visual grounding: finding the boxes that a text describes."""

from twinbench.core.exports import lazy_names

__all__: list[str] = []

# Scoring one benchmark does not wait for the libraries of the others.
__getattr__, __dir__ = lazy_names(__name__, {})
