import numpy as np
import pandas as pd
import pytest
from PIL import Image

from vasari.demo.collection import generate_collection, plan_works
from vasari.errors import VasariError
from vasari.ingest.images.decode import load_image


@pytest.fixture(scope="module")
def catalogue_path(tmp_path_factory):
    return generate_collection(tmp_path_factory.mktemp("collection") / "new directory")


def load_thumbnail(path):
    with Image.open(path) as image:
        return np.asarray(image.resize((24, 24)), dtype=float)


def test_catalogue_lists_every_image_as_generated(catalogue_path):
    rows = pd.read_csv(catalogue_path)
    assert 140 <= len(rows) <= 160
    assert sorted(rows["file"]) == sorted(path.name for path in catalogue_path.parent.glob("*.jpg"))
    assert rows["title"].is_unique
    assert rows["artist"].str.startswith("Generated ").all()
    assert rows["note"].str.contains("fictional").all()


def test_images_are_large_enough_and_have_no_padding(catalogue_path):
    for path in catalogue_path.parent.glob("*.jpg"):
        image = load_image(path)
        assert image.width * image.height > 160_000
        assert image.box == (0, 0, 1, 1), path.name


def test_generate_collection_is_determined_by_seed(catalogue_path, tmp_path):
    generate_collection(tmp_path)
    for path in catalogue_path.parent.iterdir():
        assert (tmp_path / path.name).read_bytes() == path.read_bytes()
    first_seeds, second_seeds = ({work.design_seed for work in plan_works(seed)} for seed in (0, 1))
    assert not first_seeds & second_seeds


def test_copy_is_closer_to_original_than_other_works_by_its_painter(catalogue_path):
    works = plan_works()
    thumbnails = {
        work.file_name: load_thumbnail(catalogue_path.parent / work.file_name) for work in works
    }
    for copy in (work for work in works if work.original):
        original = copy.original
        reference = thumbnails[original.file_name]
        errors = {name: np.abs(rgb - reference).mean() for name, rgb in thumbnails.items()}
        other_errors = [
            errors[work.file_name]
            for work in works
            if work.painter is original.painter and work is not original
        ]
        assert 3 < errors[copy.file_name] < np.median(other_errors), copy.file_name


@pytest.mark.parametrize("name", ["catalogue.csv", "scan.jpg"])
def test_generate_collection_refuses_directory_with_user_file(tmp_path, name):
    (tmp_path / name).write_text("user data")
    with pytest.raises(VasariError, match="did not write"):
        generate_collection(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["user data"]
