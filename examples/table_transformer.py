"""Microsoft's Table Transformer (Smock et al.) as a model for the tablebank benchmark.

From this folder:

    pip install torch torchvision timm transformers
    twinbench eval tablebank found.json --gt GT.json --images-dir DIR \\
        --model table_transformer:detect

The weights come from Hugging Face on first use. The variable TABLE_MODEL names another object
detector, or a folder that holds one. Every class that it finds counts as a table; to choose among
them, let `detect` return the whole of `found`, which has their labels, and give --categories.
"""

# mypy: disable-error-code="import-not-found"

import os
from functools import cache
from typing import Any

import torch
from PIL.Image import Image
from transformers import AutoImageProcessor, AutoModelForObjectDetection

NAME = os.environ.get("TABLE_MODEL", "microsoft/table-transformer-detection")
# CascadeTabNet's own cut. To score only confident boxes, give --min-score.
LEAST_SCORE = 0.05


@cache
def load() -> tuple[Any, Any]:
    """Load the weights once, and only if a page is left to run."""
    model = AutoModelForObjectDetection.from_pretrained(NAME)
    return AutoImageProcessor.from_pretrained(NAME), model.eval()


def detect(image: Image) -> tuple[Any, Any]:
    """Return (n, 4) boxes (x1, y1, x2, y2) in the page's pixels, and their n scores."""
    processor, model = load()
    with torch.inference_mode():
        outputs = model(**processor(images=image, return_tensors="pt"))
    (found,) = processor.post_process_object_detection(
        outputs, threshold=LEAST_SCORE, target_sizes=[(image.height, image.width)]
    )
    return found["boxes"], found["scores"]
