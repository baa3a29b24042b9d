"""Whether a HEIC or AVIF file is whole.

Phones save a grid of small pictures, and libheif fills in lost ones without an error.
"""

from vision.photos.errors import cut_short

_SIZE_TO_THE_END, _SIZE_FOLLOWS = 0, 1
# Coded pictures never end so, but a download that stopped may leave zeros in place of the rest.
_ZEROS = bytes(256)


def check_whole(data: bytes) -> None:
    """A file is a row of boxes, each of which starts with its size. Those of the picture must fit."""
    start = 0
    while start + 8 <= len(data):
        size, kind = int.from_bytes(data[start : start + 4]), data[start + 4 : start + 8]
        if size == _SIZE_FOLLOWS:
            size = int.from_bytes(data[start + 8 : start + 16])
        elif size == _SIZE_TO_THE_END:
            size = len(data) - start
        end = start + max(size, 8)
        if kind in (b"meta", b"mdat") and end > len(data):
            raise cut_short()
        if kind == b"mdat" and data.endswith(_ZEROS, start, end):
            # EXIF may be padded with zeros, and may be stored after the pictures.
            exif_comes_last = data.find(b"Exif\0\0", (start + end) // 2, end) >= 0
            if not exif_comes_last:
                raise cut_short()
        start = end
