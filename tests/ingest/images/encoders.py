"""Encoders for the file formats and variants that a viewer displays identically."""

import io
import itertools
import struct

import cv2
import numpy as np
import tifffile
from PIL import Image, ImageCms

from tests.ingest.images.samples import encode_image

# Stored pixels for each EXIF orientation, from the standard's description of row 0 and column 0.
TO_STORED_ORIENTATION = {
    1: lambda rgb: rgb,
    2: lambda rgb: rgb[:, ::-1],
    3: lambda rgb: rgb[::-1, ::-1],
    4: lambda rgb: rgb[::-1],
    5: lambda rgb: rgb.swapaxes(0, 1),
    6: lambda rgb: rgb[:, ::-1].swapaxes(0, 1),
    7: lambda rgb: rgb[::-1, ::-1].swapaxes(0, 1),
    8: lambda rgb: rgb[::-1].swapaxes(0, 1),
}

SRGB_PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
# Swaps the red and blue primaries, so that ignoring the profile causes a large error.
BGR_PROFILE = (
    SRGB_PROFILE.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
)


def make_black_ink_profile():
    """Build a CMYK profile whose CIELAB lookup table depends on the K channel alone."""
    ramp = bytes(range(256))
    table = b"".join(
        bytes([255 - 255 * k, 128, 128]) for *_, k in itertools.product((0, 1), repeat=4)
    )
    matrix = struct.pack(">9i", *(np.eye(3, dtype=int).ravel() << 16))
    tag = b"mft1" + bytes([0, 0, 0, 0, 4, 3, 2, 0]) + matrix + ramp * 4 + table + ramp * 3
    header = (
        struct.pack(">I4xI", 144 + len(tag), 0x02100000) + b"prtrCMYKLab " + SRGB_PROFILE[24:128]
    )
    return header + struct.pack(">I4sII", 1, b"A2B0", 144, len(tag)) + tag


def encode_tiff(*pages, **options):
    file = io.BytesIO()
    with tifffile.TiffWriter(file, byteorder=options.pop("byteorder", "<")) as writer:
        for page in pages:
            writer.write(page, **options)
    return file.getvalue()


def encode_with_orientation(rgb, orientation, image_format, **options):
    exif = Image.Exif()
    exif[274] = orientation
    return encode_image(TO_STORED_ORIENTATION[orientation](rgb), image_format, exif=exif, **options)


def encode_jpeg2000_with_profile(rgb, profile):
    content = encode_image(rgb, "JPEG2000")
    header_start, colour_start = content.index(b"jp2h") - 4, content.index(b"colr") - 4
    box = struct.pack(">I4s3B", 11 + len(profile), b"colr", 2, 0, 0) + profile
    length = int.from_bytes(content[header_start : header_start + 4]) + len(box) - 15
    return (
        content[:header_start]
        + length.to_bytes(4)
        + content[header_start + 4 : colour_start]
        + box
        + content[colour_start + 15 :]
    )


def to_uint16(samples):
    return samples.astype(np.uint16) * 257


def encode_planar_tiff(samples):
    return encode_tiff(samples.transpose(2, 0, 1), photometric="rgb", planarconfig="separate")


def to_unit_float(samples):
    return samples.astype(np.float32) / 255


LOSSLESS_ENCODERS = {
    "PNG": encode_image,
    "BMP": lambda rgb: encode_image(rgb, "BMP"),
    "TIFF": lambda rgb: encode_image(rgb, "TIFF"),
    "LZW TIFF": lambda rgb: encode_image(rgb, "TIFF", compression="tiff_lzw"),
    "tiled TIFF": lambda rgb: encode_tiff(rgb, tile=(64, 64), compression="zlib"),
    "BigTIFF": lambda rgb: encode_image(rgb, "TIFF", big_tiff=True),
    "TIFF behind a preview": lambda rgb: encode_tiff(rgb[::8, ::8], rgb),
    "planar TIFF": encode_planar_tiff,
    "16-bit TIFF": lambda rgb: encode_tiff(to_uint16(rgb)),
    "16-bit big-endian TIFF": lambda rgb: encode_tiff(to_uint16(rgb), byteorder=">"),
    "16-bit planar TIFF": lambda rgb: encode_planar_tiff(to_uint16(rgb)),
    "16-bit PNG": lambda rgb: cv2.imencode(".png", to_uint16(rgb)[..., ::-1])[1].tobytes(),
    "float TIFF": lambda rgb: encode_tiff(to_unit_float(rgb), photometric="rgb"),
    "rotated float TIFF": lambda rgb: encode_tiff(
        to_unit_float(TO_STORED_ORIENTATION[6](rgb)),
        photometric="rgb",
        extratags=[(274, "H", 1, 6)],
    ),
    "CMYK TIFF": lambda rgb: encode_image(Image.fromarray(rgb).convert("CMYK"), "TIFF"),
    "lossless WebP": lambda rgb: encode_image(rgb, "WEBP", lossless=True, method=0),
    "JPEG 2000": lambda rgb: encode_image(rgb, "JPEG2000"),
    "JPEG 2000 codestream": lambda rgb: encode_image(rgb, "JPEG2000", no_jp2=True),
    "opaque alpha": lambda rgb: encode_image(Image.fromarray(rgb).convert("RGBA")),
    "animated PNG": lambda rgb: encode_image(
        rgb, save_all=True, append_images=[Image.fromarray(~rgb)]
    ),
    "rotated PNG": lambda rgb: encode_with_orientation(rgb, 6, "PNG"),
    "corrupt EXIF": lambda rgb: encode_image(rgb, exif=b"Exif\0\0nonsense"),
    "sRGB profile": lambda rgb: encode_image(rgb, icc_profile=SRGB_PROFILE),
    "corrupt profile": lambda rgb: encode_image(rgb, icc_profile=BGR_PROFILE[:150]),
    "profile for other channels": lambda rgb: encode_image(
        rgb, icc_profile=make_black_ink_profile()
    ),
    "PNG with a profile": lambda rgb: encode_image(rgb[..., ::-1], icc_profile=BGR_PROFILE),
    "TIFF with a profile": lambda rgb: encode_image(
        rgb[..., ::-1], "TIFF", icc_profile=BGR_PROFILE
    ),
    "JPEG 2000 with a profile": lambda rgb: encode_jpeg2000_with_profile(
        rgb[..., ::-1], BGR_PROFILE
    ),
}

LOSSY_ENCODERS = {
    "JPEG": lambda rgb: encode_image(rgb, "JPEG", quality=95),
    "progressive JPEG": lambda rgb: encode_image(rgb, "JPEG", quality=95, progressive=True),
    "CMYK JPEG": lambda rgb: encode_image(Image.fromarray(rgb).convert("CMYK"), "JPEG", quality=95),
    "JPEG with a profile": lambda rgb: encode_image(
        rgb[..., ::-1], "JPEG", quality=95, subsampling=0, icc_profile=BGR_PROFILE
    ),
    "WebP": lambda rgb: encode_image(rgb, "WEBP", quality=95),
    "AVIF": lambda rgb: encode_image(rgb, "AVIF", quality=90, speed=10),
    "Lab TIFF": lambda rgb: encode_image(Image.fromarray(rgb).convert("LAB"), "TIFF"),
}

PALETTE_ENCODERS = {
    "GIF": lambda rgb: encode_image(rgb, "GIF"),
    "animated GIF": lambda rgb: encode_image(
        rgb, "GIF", save_all=True, append_images=[Image.fromarray(~rgb)]
    ),
    "palette PNG": lambda rgb: encode_image(Image.fromarray(rgb).quantize()),
}

GREY_ENCODERS = {
    "8-bit PNG": encode_image,
    "with alpha": lambda grey: encode_image(Image.fromarray(grey).convert("LA")),
    "16-bit PNG": lambda grey: encode_image(to_uint16(grey)),
    "16-bit TIFF": lambda grey: encode_tiff(to_uint16(grey)),
    "16-bit big-endian TIFF": lambda grey: encode_tiff(to_uint16(grey), byteorder=">"),
    "16-bit TIFF, zero white": lambda grey: encode_tiff(~to_uint16(grey), photometric="miniswhite"),
    "16-bit JPEG 2000": lambda grey: encode_image(to_uint16(grey), "JPEG2000"),
    "32-bit TIFF": lambda grey: encode_tiff(to_uint16(grey).astype(np.int32)),
    "floats to 1": lambda grey: encode_tiff(to_unit_float(grey)),
    "floats to 255": lambda grey: encode_tiff(grey.astype(np.float32)),
}
