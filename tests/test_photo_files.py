import io
import struct
import zlib
from contextlib import suppress
from functools import cache

import numpy as np
import pillow_heif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageFile

from tests.examples import ROUND, photo_of, tiles_of
from vision import PhotoError, read_round
from vision.photos.photo import Photo

# How to store an upright picture so that each EXIF orientation shows it upright again.
STORED = {
    1: None,
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_90",
    7: "TRANSVERSE",
    8: "ROTATE_270",
}


@cache
def picture(side=900):
    image = Image.open(io.BytesIO(photo_of())).convert("RGB")
    image.thumbnail((side, side))
    return image


def encoded(image, kind, **options):
    file = io.BytesIO()
    if kind == "HEIF":
        pillow_heif.from_pillow(image).save(file, enc_params={"preset": "ultrafast"}, quality=60, **options)
    else:
        image.save(file, kind, **options)
    return file.getvalue()


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(size, depth, colour_type, rows):
    header = struct.pack(">IIBBBBB", *size, depth, colour_type, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n"
        + png_chunk(b"IHDR", header)
        + png_chunk(b"IDAT", zlib.compress(rows, 1))
        + png_chunk(b"IEND", b"")
    )


def deep_png():
    rows = (np.asarray(picture()).astype(np.uint16) * 257).astype(">u2")
    return png(picture().size, 16, 2, b"".join(b"\0" + row.tobytes() for row in rows))


def transparent_png():
    pixels = np.array(picture().convert("RGBA"))
    pixels[:12] = 0
    return encoded(Image.fromarray(pixels), "PNG")


def display_p3_profile(name=b"Display P3"):
    """A minimal ICC profile with the P3 primaries, adapted to D50, and a gamma of 2.2."""

    def xyz(*values):
        return b"XYZ \0\0\0\0" + struct.pack(">3i", *(round(value * 65536) for value in values))

    white, curve = xyz(0.9642, 1, 0.8249), b"curv\0\0\0\0" + struct.pack(">IHH", 1, 563, 0)
    tags = {
        b"wtpt": white,
        b"rXYZ": xyz(0.5151, 0.2412, -0.0011),
        b"gXYZ": xyz(0.292, 0.6922, 0.0419),
        b"bXYZ": xyz(0.1571, 0.0666, 0.7841),
    }
    tags |= {b"rTRC": curve, b"gTRC": curve, b"bTRC": curve}
    tags[b"desc"] = b"desc\0\0\0\0" + struct.pack(">I", len(name) + 1) + name.ljust(120, b"\0")
    table, body = struct.pack(">I", len(tags)), b""
    for name, data in tags.items():
        table += name + struct.pack(">II", 132 + 12 * len(tags) + len(body), len(data))
        body += data
    header = (
        struct.pack(">I4xI", 128 + len(table + body), 0x02100000)
        + b"mntrRGB XYZ "
        + bytes(12)
        + b"acsp"
        + bytes(28)
        + white[8:]
    )
    return header.ljust(128, b"\0") + table + body


def in_display_p3(image):
    return ImageCms.profileToProfile(image, ImageCms.createProfile("sRGB"), io.BytesIO(display_p3_profile()))


def with_size(jpeg, width, height, marker):
    frame = jpeg.index(marker)
    return jpeg[: frame + 5] + struct.pack(">HH", height, width) + jpeg[frame + 9 :]


FORMS = {
    "progressive": lambda: encoded(picture(), "JPEG", progressive=True),
    "cmyk": lambda: encoded(picture().convert("CMYK"), "JPEG"),
    "multi-picture": lambda: encoded(
        picture(), "MPO", save_all=True, append_images=[Image.new("RGB", (64, 48))]
    ),
    "video appended": lambda: photo_of() + b"\0\0\0\x18ftypmp42" + np.random.default_rng(0).bytes(200_000),
    "broken exif": lambda: encoded(picture(), "JPEG", exif=b"Exif\0\0II*\0\xff\xff\xff\x7fnonsense"),
    "exif that is no tiff": lambda: encoded(picture(), "JPEG", exif=b"Exif\0\0nonsense"),
    "broken profile": lambda: encoded(picture(), "JPEG", icc_profile=b"nonsense"),
    "display p3": lambda: encoded(in_display_p3(picture()), "JPEG", icc_profile=display_p3_profile()),
    "messenger": lambda: encoded(picture(640), "JPEG", quality=55),
    "heic": lambda: encoded(picture(), "HEIF"),
    "avif": lambda: encoded(picture(), "AVIF", speed=10),
    "png": lambda: encoded(picture(), "PNG"),
    "png 16-bit": deep_png,
    "png palette": lambda: encoded(picture().quantize(256), "PNG"),
    "png transparent": transparent_png,
    "webp": lambda: encoded(picture(), "WEBP"),
    "tiff": lambda: encoded(picture(), "TIFF", compression="tiff_lzw"),
    "gif": lambda: encoded(picture(), "GIF"),
    "bmp": lambda: encoded(picture(), "BMP"),
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_photo_whatever_its_name(form, saved):
    assert tiles_of(read_round(saved(FORMS[form](), "стіл 牌桌 1.txt")).to_round()) == tiles_of(ROUND)


@pytest.mark.parametrize("kind", ["JPEG", "HEIF", "AVIF", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", STORED)
def test_each_orientation_is_applied_once(kind, orientation):
    upright = picture(160)
    stored = upright.transpose(Image.Transpose[STORED[orientation]]) if STORED[orientation] else upright
    exif = Image.Exif()
    exif[0x0112] = orientation
    photo = Photo(encoded(stored, kind, exif=exif.tobytes()))
    assert photo.size == upright.size
    assert np.corrcoef(photo.pixels().ravel(), np.asarray(upright).ravel())[0, 1] > 0.9


@pytest.mark.parametrize("name", [b"Display P3", b"sRGB EOTF with DCI-P3 Color Gamut"])
def test_an_embedded_profile_is_converted_whatever_its_name(name):
    stored = in_display_p3(Image.new("RGB", (16, 16), (220, 30, 40)))
    assert stored.getpixel((0, 0))[1] > 50
    photo = Photo(encoded(stored, "PNG", icc_profile=display_p3_profile(name)))
    assert photo.pixels()[0, 0] == pytest.approx((220, 30, 40), abs=4)


def test_deep_grey_does_not_turn_white():
    assert (
        Photo(encoded(Image.fromarray(np.full((8, 8), 100 * 257, np.uint16)), "PNG")).pixels()[0, 0].tolist()
        == [100] * 3
    )


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "GIF"])
def test_black_and_white_keeps_its_greys(kind):
    grey = picture(160).convert("L")
    pixels = Photo(
        encoded(grey, kind, quality=95) if kind in ("JPEG", "WEBP") else encoded(grey, kind)
    ).pixels()
    assert pixels.shape == (grey.height, grey.width, 3)
    assert np.abs(pixels - np.asarray(grey, int)[..., None]).mean() < 2


def test_a_large_transparent_picture_is_shrunk_without_seams():
    ramp = np.linspace(0, 255, 6100).astype(np.uint8)
    pixels = np.dstack([np.tile(ramp[:, None], 400)] * 3 + [np.full((6100, 400), 255, np.uint8)])
    pixels[:, :100, 3] = 0
    photo = Photo(encoded(Image.fromarray(pixels), "PNG", compress_level=1))
    assert (photo.size, photo.pixels().shape) == ((400, 6100), (3050, 200, 3))
    assert np.abs(photo.pixels()[:, 150, 0] - ramp[::2].astype(int)).max() <= 1
    assert (photo.pixels()[:, :50] == 130).all()


@pytest.mark.parametrize("form", [form for form in FORMS if form not in ("video appended", "multi-picture")])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_photo_cut_short_is_refused(form):
    whole = FORMS[form]()
    with pytest.raises(PhotoError, match="cut short"):
        Photo(whole[: len(whole) * 4 // 5])


END_MARKER = b"\xff\xd9"
JPEG_ENDINGS = {
    "nothing": b"",
    "end marker": END_MARKER,
    "zeros": bytes(200_000),
    "samsung trailer": b"\0\0\x01\x0aImage_UTC_Data1798231380000SEFH" + bytes(24) + b"SEFT",
    "video": b"\0\0\0\x18ftypmp42" + np.random.default_rng(0).bytes(200_000),
}
JPEG_CODINGS = {"plain": {}, "optimised": {"optimize": True}, "restarts": {"restart_marker_rows": 1}}


@pytest.mark.parametrize("ending", JPEG_ENDINGS)
@pytest.mark.parametrize("coding", JPEG_CODINGS)
def test_a_jpeg_is_whole_if_all_its_pixels_are_there_however_it_ends(coding, ending):
    whole = encoded(picture(), "JPEG", **JPEG_CODINGS[coding])
    photo = Photo(whole.removesuffix(END_MARKER) + JPEG_ENDINGS[ending])
    assert (photo.pixels() == np.asarray(Image.open(io.BytesIO(whole)))).all()
    for share in (0.3, 0.7, 0.97):
        with pytest.raises(PhotoError, match="cut short"):
            Photo(whole[: int(len(whole) * share)] + JPEG_ENDINGS[ending])


@pytest.mark.parametrize("options", [*JPEG_CODINGS.values(), {"progressive": True}], ids=str)
def test_a_grey_border_is_not_taken_for_a_lost_part(options):
    bordered = Image.new("RGB", (picture().width, picture().height + 80), (128, 128, 128))
    bordered.paste(picture())
    assert (Photo(encoded(bordered, "JPEG", **options)).pixels()[-1] == 128).all()


def test_a_progressive_jpeg_closed_before_its_detail_is_refused():
    whole = FORMS["progressive"]()
    with pytest.raises(PhotoError, match="cut short"):
        Photo(whole[: len(whole) // 8] + END_MARKER)


def test_a_cut_jpeg_is_refused_in_a_program_that_lets_pillow_accept_them(monkeypatch):
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", True)
    with pytest.raises(PhotoError, match="cut short"):
        Photo(photo_of()[:-5000])


def test_a_phones_grid_of_heic_pictures_must_be_whole(monkeypatch):
    monkeypatch.setattr(pillow_heif.options, "GRID_TILE_SIZE", 256)
    whole = encoded(picture(), "HEIF")
    assert b"grid" in whole
    for trailer in (b"", b"no box, but a maker's trailer"):
        assert Photo(whole + trailer).size == picture().size
    for length in (whole.index(b"mdat") - 4, len(whole) // 2, len(whole) - 300):
        for cut in (whole[:length], whole[:length].ljust(len(whole), b"\0")):
            with pytest.raises(PhotoError, match="cut short"):
                Photo(cut)


@pytest.mark.parametrize(
    ("start", "name"),
    [
        (lambda: encoded(picture(48), "JPEG2000"), "JPEG 2000"),
        (lambda: encoded(picture(48), "PPM"), "Netpbm"),
        (lambda: b"\xff\x0a\xfa\x1f", "JPEG XL"),
        (lambda: b"\0\0\0\x14ftypqt  \0\0\0\0qt  ", "Video"),
    ],
)
def test_a_format_that_is_not_read_is_named(start, name):
    with pytest.raises(PhotoError, match=f"^{name} files are not read. Use JPEG"):
        Photo(start())


def test_the_bad_one_among_several_is_named():
    with pytest.raises(PhotoError, match=r"^Photo 2: .*cut short") as refusal:
        read_round(photo_of(), photo_of()[:9000], photo_of())
    assert refusal.value.photo == 1


@pytest.mark.parametrize(
    "header",
    [
        lambda: with_size(photo_of(), 20_000, 12_600, b"\xff\xc0"),
        lambda: with_size(FORMS["progressive"](), 9000, 7200, b"\xff\xc2"),
        lambda: png((9000, 7200), 8, 2, b""),
        lambda: png((2**30, 2**30), 8, 2, b""),
    ],
)
def test_too_many_pixels_are_refused_from_the_header_alone(header):
    with pytest.raises(PhotoError, match=r"250 MP.*64 MP"):
        Photo(header())


def test_too_many_bytes_or_photos_are_refused(saved):
    with (huge := saved(photo_of())).open("r+b") as file:
        file.truncate(100_000_001)
    with pytest.raises(PhotoError, match="100 MB"):
        read_round(huge)
    with pytest.raises(PhotoError, match="12 photos"):
        read_round(*[b"never opened"] * 13)


@cache
def small(kind):
    return encoded(picture(48), kind)


@pytest.mark.filterwarnings("ignore")
@settings(max_examples=300)
@given(st.sampled_from(["JPEG", "HEIF", "AVIF", "PNG", "WEBP", "TIFF", "BMP", "GIF"]), st.data())
def test_damaged_bytes_give_a_result_or_our_own_error(kind, data):
    damaged = bytearray(small(kind))
    for place, value in data.draw(
        st.lists(
            st.tuples(st.integers(0, min(len(damaged), 700) - 1), st.integers(0, 255)), min_size=1, max_size=4
        )
    ):
        damaged[place] = value
    with suppress(PhotoError):
        pixels = Photo(bytes(damaged)).pixels()
        assert (pixels.shape[2], pixels.dtype) == (3, np.uint8)


@pytest.mark.parametrize("size", [(1, 1), (4000, 1), (2, 5000)])
def test_a_picture_of_any_shape_is_searched(size):
    assert [doubt.code for doubt in read_round(encoded(Image.new("RGB", size), "JPEG")).doubts] == [
        "no-tiles"
    ]
