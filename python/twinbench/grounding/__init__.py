"""Visual grounding: finding the boxes that a text describes."""

from typing import TYPE_CHECKING

from twinbench.core.exports import lazy_names

if TYPE_CHECKING:
    from twinbench.grounding._omnilabel import evaluate_omnilabel
    from twinbench.grounding._refcoco import evaluate_refcoco
    from twinbench.grounding._refs import convert_refcoco

__all__ = ["convert_refcoco", "evaluate_omnilabel", "evaluate_refcoco"]

# Scoring one benchmark does not wait for the libraries of the others.
__getattr__, __dir__ = lazy_names(
    __name__,
    {
        "_omnilabel": ["evaluate_omnilabel"],
        "_refcoco": ["evaluate_refcoco"],
        "_refs": ["convert_refcoco"],
    },
)
