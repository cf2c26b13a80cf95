"""The fingerprint and thumbnail of one image, which cost far less than its features."""

from dataclasses import dataclass

from vasari.ingest.extraction import ExtractionJob


@dataclass(frozen=True)
class Preview:
    """The `fingerprint` and the JPEG `thumbnail` that `extract_image_features` also returns."""

    fingerprint: bytes
    thumbnail: bytes


def extract_preview(job: ExtractionJob) -> Preview:
    """Load the image of `job`, and compute its preview. Raises `ImageError` if it is unusable."""
    # Deferred, so that only the workers load OpenCV.
    from vasari.ingest.images.decode import load_image
    from vasari.ingest.images.fingerprint import compute_fingerprint
    from vasari.ingest.images.thumbnails import encode_thumbnail

    rgb = load_image(job.source, crop=job.crop).rgb
    return Preview(compute_fingerprint(rgb), encode_thumbnail(rgb))
