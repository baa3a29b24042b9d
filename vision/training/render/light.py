"""What the room, the hand and the phone do to a picture."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array
from vision.training.render.paint import clouds, flat, grain, pick, polygon, spread, stroke, turn

LIGHTS = ("even", "dim", "glare", "shadow", "shake", "messenger")

_MAP = 96  # smooth maps are drawn this small, then stretched


def photograph(rng: Generator, image: Array, lights: set[str], tile_pixels: float) -> bytes:
    """The JPEG that a phone would make of a drawn scene, under any of LIGHTS at once."""
    size = (image.shape[1], image.shape[0])
    gain = spread(1 + clouds(rng, (_MAP, _MAP), (3, 3)) * rng.uniform(0, 0.15)) * rng.uniform(0.75, 1.25)
    gain *= flat((_MAP, _MAP), 1 + rng.normal(0, 0.05) * np.array([1, 0, -1.4]) + rng.normal(0, 0.02, 3))
    noise = rng.uniform(0, 4)
    if "shadow" in lights:
        gain *= spread(1 - _shadow(rng) * np.float32(rng.uniform(0.4, 0.8)))
    if "dim" in lights:
        warmth = rng.uniform(0.1, 1)
        gain *= flat(
            (_MAP, _MAP), np.array([1, 1 - 0.28 * warmth, 1 - 0.62 * warmth]) * rng.uniform(0.22, 0.55)
        )
        noise = rng.uniform(1.5, 7)
    picture: Array = image * cv2.resize(gain, size)
    if "glare" in lights:
        picture += (255 - picture) * spread(cv2.resize(_glare(rng), size))
    if "shake" in lights:
        picture = cv2.filter2D(picture, -1, smear(rng, tile_pixels * rng.uniform(0.1, 0.36)))
    picture = cv2.GaussianBlur(
        picture, (0, 0), rng.uniform(0.3, 0.5 + tile_pixels * pick(rng, [0.015, 0.045], [4, 1]))
    )
    picture = picture + grain(rng, *picture.shape) * np.float32(noise)
    pixels = _develop(rng, cv2.convertScaleAbs(np.maximum(picture, 0, out=picture)))
    if "messenger" in lights:
        # At worst, a 1600 px photo arrives as 640 px.
        shrink = min(1, max(rng.uniform(13, 26) / tile_pixels, 0.4))
        small = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        pixels = cv2.resize(
            from_jpeg(to_jpeg(small, int(rng.integers(35, 80)))), size, interpolation=cv2.INTER_CUBIC
        )
    return to_jpeg(pixels, int(rng.integers(65, 96)))


def to_jpeg(pixels: Array, quality: int) -> bytes:
    return cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality])[
        1
    ].tobytes()


def from_jpeg(jpeg: bytes) -> Array:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR_RGB))


def _shadow(rng: Generator) -> Array:
    mask = np.zeros((_MAP, _MAP), np.uint8)
    band = np.array([[0, -3], [0, 3], [1, 3], [1, -3]]) * (pick(rng, [3, rng.uniform(0.1, 0.5)]), 1)
    polygon(
        mask, (band @ turn(rng.uniform(0, 2 * np.pi)) + rng.uniform(0.25, 0.75, 2)) * _MAP, np.array([255])
    )
    return cv2.GaussianBlur(mask * np.float32(1 / 255), (0, 0), rng.uniform(0.3, 2.5))


def _glare(rng: Generator) -> Array:
    grid = np.stack(np.meshgrid(*[np.linspace(0, 1, _MAP)] * 2), axis=-1)
    offsets = (grid - rng.uniform(0.1, 0.9, 2)) @ turn(rng.uniform(0, np.pi)) / rng.uniform(0.12, 0.55, 2)
    return np.asarray(np.exp(-(offsets**2).sum(axis=-1)) * rng.uniform(0.3, 0.75), np.float32)


def smear(rng: Generator, length: float) -> Array:
    side = int(length) // 2 * 2 + 3
    kernel = np.zeros((side * 4, side * 4), np.uint8)
    path = np.array([[-0.5, 0], [0, rng.normal(0, 0.08)], [0.5, 0]]) @ turn(rng.uniform(0, np.pi))
    stroke(kernel, (path * length + side / 2) * 4, np.array([255]), 2)
    small = cv2.resize(kernel.astype(np.float32), (side, side), interpolation=cv2.INTER_AREA)
    return np.asarray(small / small.sum())


def _develop(rng: Generator, pixels: Array) -> Array:
    """A phone's own tone curve, saturation and sharpening."""
    curve = np.linspace(0, 1, 256) ** rng.uniform(0.78, 1.25) * 255
    grey = spread(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
    saturation = rng.uniform(0.65, 1.25)
    pixels = cv2.LUT(cv2.addWeighted(pixels, saturation, grey, 1 - saturation, 0), curve.astype(np.uint8))
    if rng.random() < 0.35:
        sharpening = rng.uniform(0.3, 1.2)
        pixels = cv2.addWeighted(pixels, 1 + sharpening, cv2.GaussianBlur(pixels, (5, 5), 0), -sharpening, 0)
    return pixels
