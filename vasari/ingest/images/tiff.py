"""TIFF support beyond Pillow's: page selection, bounded memory and floating-point RGB."""

import io
import math
from typing import BinaryIO

import cv2
import numpy as np
from PIL import ExifTags, Image
from PIL.TiffImagePlugin import ImageFileDirectory_v2, TiffImageFile

from vasari.errors import ImageError
from vasari.ingest.images import limits
from vasari.ingest.images.colour_management import scale_to_uint8

_TAGS = ExifTags.Base
_MAX_PAGES = 16
_BAND_COUNT = 32
_MIN_BANDED_PIXELS = 50_000_000  # a smaller image is decoded in one piece
_DECODER_TAG_NAMES = (
    "ImageWidth BitsPerSample Compression PhotometricInterpretation FillOrder SamplesPerPixel "
    "RowsPerStrip PlanarConfiguration T4Options T6Options Predictor ColorMap TileWidth TileLength "
    "ExtraSamples SampleFormat JPEGTables YCbCrCoefficients YCbCrSubSampling ReferenceBlackWhite"
)


def select_largest_page(image: TiffImageFile) -> None:
    """Seek `image` to the largest of its first 16 pages, since the first may be a preview."""
    areas = []
    for page in range(_MAX_PAGES):
        try:
            image.seek(page)
        except EOFError, SyntaxError:  # no more pages, or an unsupported one such as a mask
            break
        areas.append(image.width * image.height)
    image.seek(areas.index(max(areas)))


def disable_auto_rotation(image: TiffImageFile) -> None:
    """Stop Pillow from applying the orientation of `image` on load, which doubles memory use."""
    image.getexif()[_TAGS.Orientation] = 1
    image._size = (image.tag_v2[_TAGS.ImageWidth], image.tag_v2[_TAGS.ImageLength])


def load_page(image: TiffImageFile, file: BinaryIO) -> None:
    """Decode the current page of `image` from `file`, within the decoder memory limit."""
    tags, pixel_count = image.tag_v2, image.width * image.height
    if image.info["compression"] == "raw":
        image.load()
        return
    chunk_height = tags.get(_TAGS.TileLength) or tags.get(_TAGS.RowsPerStrip, image.height)
    if pixel_count >= _MIN_BANDED_PIXELS and chunk_height * _BAND_COUNT <= 2 * image.height:
        _load_in_bands(image, file, chunk_height)
        return
    # libtiff holds the whole file and one decompressed strip, and some files are a single strip.
    bits_per_pixel = sum(tags.get(_TAGS.BitsPerSample, (1,)))
    strip_bits = image.width * min(chunk_height, image.height) * bits_per_pixel
    byte_counts = tags.get(_TAGS.TileByteCounts) or tags.get(_TAGS.StripByteCounts, ())
    limits.check_memory(4 * pixel_count + sum(byte_counts) + strip_bits / 8)
    image.load()


def read_float_rgb(file: BinaryIO) -> Image.Image:
    """Decode a floating-point RGB TIFF, for which Pillow has no mode, to an upright 8-bit image."""
    file.seek(0)
    tags = Image.Exif()
    tags.load_from_fp(file)
    width, height = tags[_TAGS.ImageWidth], tags[_TAGS.ImageLength]
    layout = (tags.get(_TAGS.PhotometricInterpretation), tags.get(_TAGS.SamplesPerPixel))
    if layout not in {(2, 3), (2, 4)} or tags.get(_TAGS.PlanarConfiguration) == 2:
        raise ImageError("an unsupported kind of TIFF; save it as 8-bit or 16-bit RGB")
    limits.check_size(width, height)
    limits.check_memory(4 * width * height * np.sum(tags[_TAGS.BitsPerSample]) / 8)
    file.seek(0)
    # OpenCV applies the orientation tag.
    samples = cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_UNCHANGED)
    if samples is None:
        raise OSError("OpenCV could not decode the TIFF")
    rgb_order = [2, 1, 0, 3][: samples.shape[2]]
    image = Image.fromarray(scale_to_uint8(samples)[..., rgb_order])
    image.info["icc_profile"] = tags.get(_TAGS.InterColorProfile)
    return image


def _load_in_bands(image: TiffImageFile, file: BinaryIO, chunk_height: int) -> None:
    """Decode a few rows of strips or tiles at a time, so that libtiff never holds all of `file`."""
    image.load_prepare()
    image.tile, image.readonly = [], 0
    chunk_row_count = math.ceil(image.height / chunk_height)
    step = math.ceil(chunk_row_count / _BAND_COUNT)
    for start in range(0, chunk_row_count, step):
        top = start * chunk_height
        height = min(step * chunk_height, image.height - top)
        chunk_rows = slice(start, start + step)
        band_file = _extract_band(image.tag_v2, file, chunk_row_count, chunk_rows, height)
        with Image.open(io.BytesIO(band_file), formats=["TIFF"]) as band:
            image.paste(band, (0, top))


def _extract_band(
    tags: ImageFileDirectory_v2,
    file: BinaryIO,
    chunk_row_count: int,
    chunk_rows: slice,
    height: int,
) -> bytes:
    """Build a TIFF file of `height` pixels from `chunk_rows` of the compressed strips or tiles."""
    is_tiled = _TAGS.TileOffsets in tags
    offsets_tag = _TAGS.TileOffsets if is_tiled else _TAGS.StripOffsets
    lengths_tag = _TAGS.TileByteCounts if is_tiled else _TAGS.StripByteCounts
    is_planar = tags.get(_TAGS.PlanarConfiguration) == 2
    plane_count = tags.get(_TAGS.SamplesPerPixel, 1) if is_planar else 1
    byte_ranges = np.reshape(
        [tags[offsets_tag], tags[lengths_tag]], (2, plane_count, chunk_row_count, -1)
    )[:, :, chunk_rows]
    chunks = []
    for offset, length in byte_ranges.reshape(2, -1).T.tolist():
        file.seek(offset)
        chunks.append(file.read(length))

    band_tags = ImageFileDirectory_v2(prefix=tags.prefix)
    for tag in (tag for tag in _TAGS if tag.name in _DECODER_TAG_NAMES.split() and tag in tags):
        band_tags.tagtype[tag], band_tags[tag] = tags.tagtype[tag], tags[tag]
    band_tags[_TAGS.ImageLength] = height
    band_tags[lengths_tag] = tuple(byte_ranges[1].ravel().tolist())
    offsets = np.cumsum([0, *band_tags[lengths_tag][:-1]])
    band_tags[offsets_tag] = tuple(offsets.tolist())
    # Pillow counts strip offsets from the end of the directory, tile offsets from the file start.
    if is_tiled:
        band_tags[offsets_tag] = tuple((offsets + 8 + len(band_tags.tobytes(8))).tolist())
    header = io.BytesIO()
    band_tags.save(header)
    return b"".join([header.getvalue(), *chunks])
