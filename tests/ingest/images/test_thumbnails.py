import io

import numpy as np
from PIL import Image

from tests.ingest.images.samples import compute_mean_error, make_painting
from vasari.ingest.images.thumbnails import encode_thumbnail


def test_thumbnail_reduces_large_image():
    image = Image.open(io.BytesIO(encode_thumbnail(np.tile(make_painting(), (4, 2, 1)))))
    assert (image.format, image.size) == ("JPEG", (407, 640))
    assert [marker for marker, _ in image.applist] == ["APP0"]


def test_thumbnail_does_not_enlarge_small_image():
    rgb = make_painting()
    assert compute_mean_error(np.asarray(Image.open(io.BytesIO(encode_thumbnail(rgb)))), rgb) < 4
