"""What a JPEG's markers say: whether it can be decoded small, and whether it is whole."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple

from vision.photos.errors import cut_short

_SEQUENTIAL_FRAMES = (0xC0, 0xC1)
_OTHER_FRAMES = (0xC2, 0xC9, 0xCA)
_START_OF_SCAN, _END_OF_IMAGE = 0xDA, 0xD9
# After 0xFF, a zero is data, another 0xFF is padding, and 0xD0 to 0xD7 are restarts within a scan.
_MARKER = re.compile(rb"\xff[^\x00\xff\xd0-\xd7]")
_COEFFICIENTS = 64
# The decoder fetches up to this many bytes beyond those that it uses.
_READ_AHEAD = 8


class Jpeg(NamedTuple):
    data: bytes
    baseline: bool  # one sequential scan, which decodes small without holding the whole picture


class StrictFile(BytesIO):
    """Fails at its end, even in a program that has told Pillow to accept truncated pictures."""

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        if size and not data:
            raise EOFError
        return data


def main_picture(data: bytes) -> Jpeg:
    """The first picture in a JPEG file, in a form that fails to decode if part of it is lost."""
    sequential, components, coefficients_sent = False, 0, 0
    for marker, header, end in _segments(data):
        if marker in _SEQUENTIAL_FRAMES + _OTHER_FRAMES and len(header) > 5:
            sequential, components = marker in _SEQUENTIAL_FRAMES, header[5]
        elif marker == _START_OF_SCAN and len(header) > 3:
            if sequential and header[0] == components:
                return Jpeg(_without_end_marker(data, scan_start=end), baseline=True)
            first, last, precision = header[-3:]
            adds_precision_only = precision >> 4
            if not adds_precision_only:
                coefficients_sent += header[0] * (last - first + 1)
        elif marker == _END_OF_IMAGE and coefficients_sent >= components * _COEFFICIENTS:
            return Jpeg(data, baseline=False)
    raise cut_short()


def _segments(data: bytes) -> Iterator[tuple[int, bytes, int]]:
    """Each marker up to the first picture's end, with its header and the place where that ends."""
    end = 2
    while found := _MARKER.search(data, end):
        marker, start = found[0][1], found.end()
        end = start + int.from_bytes(data[start : start + 2])
        yield marker, data[start + 2 : end], end
        if marker == _END_OF_IMAGE:
            return


def _without_end_marker(data: bytes, scan_start: int) -> bytes:
    """A decoder that meets a marker too soon paints the rest grey, but one that runs out of data fails.

    It needs no marker after the last pixel, and some Samsung phones write none.
    """
    marker = _MARKER.search(data, scan_start)
    # A download that stopped may leave zeros in place of the rest.
    end = marker.start() if marker else len(data.rstrip(b"\0"))
    return b"".join([memoryview(data)[:end], bytes(_READ_AHEAD)])
