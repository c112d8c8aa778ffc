"""The annotations of one subset, image by image."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from twinbench.core.errors import InputError
from twinbench.formats.files import PathLike, find_file, is_file
from twinbench.nlvd._toolbox import annotation_folder, result_folder, toolbox_root
from twinbench.nlvd._writer import NLVDTest
from twinbench.scorers.nlvd.annotations import (
    MAPS,
    SPLITS_FILE,
    load_queries,
    load_regions,
    load_splits,
)
from twinbench.scorers.nlvd.ids import Id, UnknownIdError, as_id, as_list
from twinbench.scorers.nlvd.store import Store, open_store

_Value = TypeVar("_Value")


class OutsideTestError(InputError, AttributeError):
    """Levels 1 and 2 were asked of a subset other than test."""


class NLVDDataset:
    """The regions, phrases and test queries of one subset. Coordinates are 0-based pixels.

    After ``twinbench nlvd pack`` it reads from the store only what is asked for. A pickle holds
    the folder's name and the attributes that you assigned, not the annotations.

    Args:
        dataset_name: A folder in ``<root>/annotations``.
        subset_name: ``train``, ``val`` or ``test``.
        root: The folder that holds ``annotations/``, ``images/`` and ``results/``. By default
            TWINBENCH_ROOT, else the current folder if it has ``annotations/``, else the checkout.

    Attributes:
        root_dir: The toolbox folder.
        data_dir: ``<root>/annotations/<dataset_name>``.
        image_dir: ``<root>/images``.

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

        self._as_read: dict[str, object] = {}
        self._known_ids  # noqa: B018 - reports bad annotations now, not at first use

    def __getstate__(self) -> dict[str, Any]:
        """Leave out what can be read again, so that handing a dataset to a worker is cheap."""
        state = {
            name: value
            for name, value in vars(self).items()
            if name not in self._as_read or value is not self._as_read[name]
        }
        if "image_ids" in self._as_read and self.image_ids != vars(self).get("_listed_images"):
            state["image_ids"] = self.image_ids  # Shuffled or cut in place.
        return state | {"_as_read": {}}

    @cached_property
    def raw_data(self) -> dict[str, Any]:
        """The whole content of the region file."""
        if self._store is None:
            return self._read("raw_data", load_regions(Path(self.data_dir), self.subset_name))
        maps = {name: getattr(self, name) for name in MAPS}
        return self._read("raw_data", self._store.outline() | maps)

    @cached_property
    def im2rid(self) -> dict[str, list[int]]:
        """Region ids by image id. This and the other maps have string keys."""
        store = self._store
        return self._read("im2rid", store.id_lists("im2rid") if store else self.raw_data["im2rid"])

    @cached_property
    def rid2r(self) -> dict[str, dict[str, Any]]:
        """Region records by region id."""
        return self._read("rid2r", self._store.rid2r() if self._store else self.raw_data["rid2r"])

    @cached_property
    def tid2p(self) -> dict[str, str]:
        """Phrases by text id."""
        return self._read("tid2p", self._store.tid2p() if self._store else self.raw_data["tid2p"])

    @cached_property
    def raw_split(self) -> dict[str, list[int]]:
        """Image ids by subset."""
        folder = Path(self.data_dir)
        if self._store:
            splits = self._store.splits()
        else:  # The .mat download has no splits.
            splits = load_splits(folder) if find_file(folder, SPLITS_FILE) else {}
        if self.subset_name not in splits:
            splits[self.subset_name] = self._annotated_images()
        self._listed_images = self._read("_listed_images", list(splits[self.subset_name]))
        return self._read("raw_split", splits)

    @cached_property
    def image_ids(self) -> list[int]:
        """The image ids of this subset."""
        return self._read("image_ids", self.raw_split[self.subset_name])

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
        The path is that of ``<id>.jpg`` in ``<root>/images/<dataset_name>``, else in
        ``<root>/images``. If neither has the file, it is the bare name.

        Raises:
            KeyError: The image is not in the subset.
        """
        key = self._image_key(image_id)
        regions = copy.deepcopy(self._regions(key))
        for region in regions:
            region["phrase"] = self._phrase(region["phrase_id"])
        name = f"{key}.jpg"
        places = Path(self.image_dir, self.dataset_name, name), Path(self.image_dir, name)
        image_path = next((str(path) for path in places if is_file(path)), name)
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
        if store := self._store_for(f"level{level}"):
            return store.id_list(f"level{level}", int(key))
        return list((self.level1 if level == 1 else self.level2).get(key, []))

    def create_test(self, test_title: str, level_id: int = 0, *, resume: bool = False) -> NLVDTest:
        """Open ``<root>/results/<dataset_name>/<test_title>/level_<level_id>.txt`` for results.

        An earlier file is kept as a backup or, with ``resume=True``, continued. See `NLVDTest`.
        """
        folder = result_folder(self.root_dir, self.dataset_name, test_title)
        return NLVDTest(self, folder, level_id, resume=resume)

    @cached_property
    def _store(self) -> Store | None:
        return self._read("_store", open_store(Path(self.data_dir), self.subset_name))

    @cached_property
    def _known_ids(self) -> set[int]:
        return self._read("_known_ids", {*self._annotated_images(), *self.image_ids})

    @property
    def _known_images(self) -> set[str]:
        return {*map(str, self._known_ids)}

    def _annotated_images(self) -> list[int]:
        return self._store.images() if self._store else [*map(int, self.im2rid)]

    def _read(self, name: str, value: _Value) -> _Value:
        """Mark an attribute's value as coming from the folder."""
        self._as_read[name] = value
        return value

    def _store_for(self, name: str) -> Store | None:
        """Return the store, unless the map `name` has been built: it may have been edited."""
        return None if name in vars(self) else self._store

    def _ready_level(self, level_id: object) -> int:
        """Return the level as an int, once its queries are known to load."""
        level = as_id(level_id)
        if level is None or level > 2:
            raise InputError("nlvd:level", f"The level must be 0, 1 or 2; got {level_id!r}.")
        if level and not (self._store and self._store.has(f"level{level}")):
            getattr(self, f"level{level}")
        return level

    def _load_level(self, level: int) -> dict[str, list[int]]:
        if self.subset_name != "test":
            message = f"Level {level} exists for the test subset only, not for {self.subset_name}."
            raise OutsideTestError("nlvd:testOnly", message)
        name = f"level{level}"
        if self._store and self._store.has(name):
            return self._read(name, self._store.id_lists(name))
        return self._read(name, load_queries(Path(self.data_dir), level))

    def _image_key(self, image_id: object) -> str:
        image = as_id(image_id)
        if image not in self._known_ids:
            message = f"Image {image_id!r} is not in the {self.subset_name} subset."
            raise UnknownIdError("nlvd:unknownImage", message)
        return str(image)

    def _regions(self, image_key: str) -> list[dict[str, Any]]:
        if store := self._store_for("rid2r"):
            image, built = int(image_key), vars(self).get("im2rid")
            if built is None or built.get(image_key, []) == store.id_list("im2rid", image):
                return store.regions(image)
        region_keys = map(str, self.im2rid.get(image_key, []))
        return [self.rid2r[key] for key in region_keys if key in self.rid2r]

    def _phrase(self, text_id: object) -> str:
        store, number = self._store_for("tid2p"), as_id(text_id)
        phrase = store.phrase(number) if store else self.tid2p.get(str(number))
        if phrase is None:
            message = f"Text id {text_id!r} is not in the {self.subset_name} subset."
            raise UnknownIdError("nlvd:unknownText", message)
        return phrase


nlvd_dataset = NLVDDataset
