"""Any decoded picture as 8-bit sRGB."""

from io import BytesIO

import numpy as np
from PIL import Image

# Both black and ivory tiles stand out against it.
_BEHIND_TRANSPARENCY = (130, 130, 130, 255)


def to_srgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith(("I", "F")):
        # Pillow would clip deep greys to white.
        values = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0).clip(0)
        white = 65535 if image.mode.startswith("I;16") else max(float(values.max()), 1e-6)
        image = Image.fromarray(np.rint(values * (255 / white)).astype(np.uint8))
    elif image.has_transparency_data:
        backdrop = Image.new("RGBA", image.size, _BEHIND_TRANSPARENCY)
        image = Image.alpha_composite(backdrop, image.convert("RGBA")).convert("RGB")
    elif image.mode == "P":
        image = image.convert("RGB")
    if profile:
        image = _without_profile(image, profile)
    return image if image.mode == "RGB" else image.convert("RGB")


def _without_profile(image: Image.Image, profile: bytes) -> Image.Image:
    from PIL import ImageCms

    try:
        source = ImageCms.ImageCmsProfile(BytesIO(profile))
        if ImageCms.getProfileDescription(source).startswith("sRGB"):
            return image
        return (
            ImageCms.profileToProfile(image, source, ImageCms.createProfile("sRGB"), outputMode="RGB")
            or image
        )
    except (ImageCms.PyCMSError, OSError, TypeError, ValueError):
        # A broken profile is no reason to refuse the photo.
        return image
