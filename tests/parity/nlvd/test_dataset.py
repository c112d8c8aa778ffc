"""Both dataset classes answer alike on the sample, one pixel apart."""

from support import CHECKOUT
from twinbench.nlvd import nlvd_dataset

SAMPLE = CHECKOUT / "shared" / "sample" / "nlvd"


def test_every_image(matlab):
    dataset = nlvd_dataset("vg_v1", "test", SAMPLE)
    matlab.run("dataset = nlvd_dataset('vg_v1', 'test', root);", root=SAMPLE)
    assert matlab.get("dataset.image_ids_in_subset()").ravel().tolist() == dataset.image_ids
    for image in dataset.image_ids:
        annotation = dataset.annotation(image)
        for region in annotation["regions"]:
            region.update(x=region["x"] + 1, y=region["y"] + 1)
        assert matlab.get(f"dataset.annotation({image})") == annotation
        for level in (0, 1, 2):
            twin = matlab.get(f"dataset.test_text_ids({image}, {level})")
            assert twin.ravel().tolist() == dataset.test_text_ids(image, level)
