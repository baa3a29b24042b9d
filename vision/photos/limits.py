"""What is refused before it can cost much time or memory."""

from vision.photos.errors import PhotoError

MOST_PHOTOS = 12
# Well above the 64 of two sets.
MOST_TILES = 150
MOST_BYTES = 100_000_000
# Only a baseline JPEG can be decoded small without first being held whole.
_MOST_BASELINE_JPEG_PIXELS = 250_000_000
MOST_OTHER_PIXELS = 64_000_000


def check_photo_count(count: int) -> None:
    if not 1 <= count <= MOST_PHOTOS:
        raise PhotoError("too-many", f"A round takes 1 to {MOST_PHOTOS} photos, not {count}.")


def check_tile_count(count: int) -> None:
    if count > MOST_TILES:
        raise PhotoError(
            "too-many-tiles", f"The photo shows over {MOST_TILES} tiles, the limit. Photograph fewer at once."
        )


def check_length(length: int) -> None:
    if length > MOST_BYTES:
        raise PhotoError("too-large", "The file is over 100 MB, the limit for a photo.")


def check_pixels(size: tuple[int, int], baseline_jpeg: bool) -> None:
    if size[0] * size[1] > (_MOST_BASELINE_JPEG_PIXELS if baseline_jpeg else MOST_OTHER_PIXELS):
        raise PhotoError(
            "too-large",
            f"The photo is {size[0]} × {size[1]} pixels. The limit is 250 MP for a baseline JPEG, "
            "and 64 MP for anything else, progressive JPEG included.",
        )
