"""The annotations of one subset, image by image."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from twinbench._errors import InputError
from twinbench._files import PathLike, find_file, is_file
from twinbench.nlvd._annotations import SPLITS_FILE, load_queries, load_regions, load_splits
from twinbench.nlvd._ids import Id, UnknownIdError, as_id, as_list
from twinbench.nlvd._toolbox import annotation_folder, result_folder, toolbox_root
from twinbench.nlvd._writer import NLVDTest


class OutsideTestError(InputError, AttributeError):
    """Levels 1 and 2 were asked of a subset other than test."""


class NLVDDataset:
    """The regions, phrases and test queries of one subset. Coordinates are 0-based pixels.

    Args:
        dataset_name: A folder in ``<root>/annotations``.
        subset_name: ``train``, ``val`` or ``test``.
        root: The folder that holds ``annotations/``, ``images/`` and ``results/``. By default
            TWINBENCH_ROOT, else the current folder if it has ``annotations/``, else the checkout.

    Attributes:
        root_dir: The toolbox folder.
        data_dir: ``<root>/annotations/<dataset_name>``.
        image_dir: ``<root>/images``.
        raw_data: The whole content of the region file.
        im2rid: Region ids by image id. This and the other maps have string keys.
        rid2r: Region records by region id.
        tid2p: Phrases by text id.
        raw_split: Image ids by subset.
        image_ids: The image ids of this subset.

    Raises:
        FileNotFoundError: There are no such annotations; the message says where it looked.
        ValueError: The subset is ``unused``, or a file is damaged.
    """

    def __init__(
        self, dataset_name: str = "vg_v1", subset_name: str = "train", root: PathLike | None = None
    ) -> None:
        if subset_name == "unused" or not isinstance(subset_name, str):
            message = f"The subset must be train, val or test; got {subset_name!r}."
            raise InputError("nlvd:subset", message)
        toolbox = toolbox_root(root)
        folder = annotation_folder(toolbox, dataset_name)
        self.dataset_name = dataset_name
        self.subset_name = subset_name
        self.root_dir = str(toolbox)
        self.data_dir = str(folder)
        self.image_dir = str(toolbox / "images")

        self.raw_data = load_regions(folder, subset_name)
        self.im2rid: dict[str, list[int]] = self.raw_data["im2rid"]
        self.rid2r: dict[str, dict[str, Any]] = self.raw_data["rid2r"]
        self.tid2p: dict[str, str] = self.raw_data["tid2p"]

        # The .mat download has no splits.
        self.raw_split = load_splits(folder) if find_file(folder, SPLITS_FILE) else {}
        if subset_name not in self.raw_split:
            self.raw_split[subset_name] = [int(key) for key in self.im2rid]
        self.image_ids = self.raw_split[subset_name]
        self._known_images = {*map(str, self.image_ids), *self.im2rid}

    @cached_property
    def level1(self) -> dict[str, list[int]]:
        """The level-1 text ids by image id, read on first use. For ``test`` only."""
        return self._load_level(1)

    @cached_property
    def level2(self) -> dict[str, list[int]]:
        """The level-2 text ids by image id, read on first use. For ``test`` only."""
        return self._load_level(2)

    def image_ids_in_subset(self) -> list[int]:
        """Return the ids of the subset's images, in the order of the splits."""
        return list(self.image_ids)

    def annotation(self, image_id: Id) -> dict[str, Any]:
        """Return ``image_id``, ``image_path`` and ``regions``, which are yours to change.

        A region has ``x``, ``y`` (its 0-based top left corner), ``width``, ``height``,
        ``phrase_id``, ``phrase`` and any further fields of its record. It may leave the image.
        The path is ``<root>/images/<dataset_name>/<id>.jpg`` if that exists, else ``<id>.jpg``.

        Raises:
            KeyError: The image is not in the subset.
        """
        key = self._image_key(image_id)
        regions = copy.deepcopy(self._regions(key))
        for region in regions:
            region["phrase"] = self._phrase(region["phrase_id"])
        path = Path(self.image_dir, self.dataset_name, f"{key}.jpg")
        image_path = str(path) if is_file(path) else path.name
        return {"image_id": image_id, "image_path": image_path, "regions": regions}

    def text_id_to_phrase(self, text_ids: Iterable[Id] | Id) -> list[str]:
        """Return the phrase of each text id. An unknown id raises KeyError."""
        return [self._phrase(text_id) for text_id in as_list(text_ids)]

    def test_text_ids(self, image_id: Id, level_id: int = 0) -> list[int]:
        """Return the text ids to look for in an image.

        Level 0 gives one id per region, so ids can repeat. Levels 1 and 2 give the fixed query
        sets, which add phrases that are not in the image.

        Raises:
            KeyError: The image is not in the subset.
            AttributeError: Level 1 or 2 was asked of a subset other than ``test``.
            ValueError: The level is not 0, 1 or 2.
        """
        level = self._ready_level(level_id)
        key = self._image_key(image_id)
        if level == 0:
            return [region["phrase_id"] for region in self._regions(key)]
        return list((self.level1 if level == 1 else self.level2).get(key, []))

    def create_test(self, test_title: str, level_id: int = 0, *, resume: bool = False) -> NLVDTest:
        """Open ``<root>/results/<dataset_name>/<test_title>/level_<level_id>.txt`` for results.

        An earlier file is kept as a backup or, with ``resume=True``, continued. See `NLVDTest`.
        """
        folder = result_folder(self.root_dir, self.dataset_name, test_title)
        return NLVDTest(self, folder, level_id, resume=resume)

    def _ready_level(self, level_id: object) -> int:
        """Return the level as an int, once its queries are known to load."""
        level = as_id(level_id)
        if level is None or level > 2:
            raise InputError("nlvd:level", f"The level must be 0, 1 or 2; got {level_id!r}.")
        if level:
            getattr(self, f"level{level}")
        return level

    def _load_level(self, level: int) -> dict[str, list[int]]:
        if self.subset_name != "test":
            message = f"Level {level} exists for the test subset only, not for {self.subset_name}."
            raise OutsideTestError("nlvd:testOnly", message)
        return load_queries(Path(self.data_dir), level)

    def _image_key(self, image_id: object) -> str:
        key = str(as_id(image_id))
        if key not in self._known_images:
            message = f"Image {image_id!r} is not in the {self.subset_name} subset."
            raise UnknownIdError("nlvd:unknownImage", message)
        return key

    def _regions(self, image_key: str) -> list[dict[str, Any]]:
        region_keys = map(str, self.im2rid.get(image_key, []))
        return [self.rid2r[key] for key in region_keys if key in self.rid2r]

    def _phrase(self, text_id: object) -> str:
        phrase = self.tid2p.get(str(as_id(text_id)))
        if phrase is None:
            message = f"Text id {text_id!r} is not in the {self.subset_name} subset."
            raise UnknownIdError("nlvd:unknownText", message)
        return phrase


nlvd_dataset = NLVDDataset
