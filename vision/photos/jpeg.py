"""What a JPEG's markers say, before anything is decoded."""

from typing import NamedTuple

_SEQUENTIAL_FRAMES = (0xC0, 0xC1)
_START_OF_SCAN = 0xDA
_END_OF_IMAGE = b"\xff\xd9"


class JpegOutline(NamedTuple):
    baseline: bool  # one sequential scan, which decodes small without holding the whole picture
    whole: bool


def survey(data: bytes) -> JpegOutline:
    place, components = 2, 0
    while (place := data.find(b"\xff", place)) >= 0 and len(header := data[place : place + 10]) == 10:
        marker = header[1]
        if marker in (0x00, 0xFF):
            place += 1
            continue
        if marker in _SEQUENTIAL_FRAMES:
            components = header[9]
        if marker == _START_OF_SCAN:
            # Searched from here, since a thumbnail in the header has an end marker of its own.
            return JpegOutline(header[4] == components, data.rfind(_END_OF_IMAGE, place) >= 0)
        place += 2 + int.from_bytes(header[2:4])
    return JpegOutline(False, False)
