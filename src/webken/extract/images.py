"""Pictures that any model's API accepts. Decoding one takes long and much memory, so this is for workers."""

from io import BytesIO

import PIL.Image
import PIL.ImageOps

from webken.extract.sniffing import image_type
from webken.model.receipts import ImageReceipt
from webken.model.result import LONGEST_SIDE, MOST_IMAGE_BYTES, Image

MAX_DECODED_BYTES = 1_000_000_000
"""Enough for 250 million pixels in colour. A JPEG is decoded at a smaller size, so it may have more."""

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_JPEG_QUALITIES = (85, 60, 35)
_BAND_ROWS = 256


def fit_image(data: bytes) -> tuple[list[Image], ImageReceipt]:
    """The picture itself if it is sound and small enough, or else a smaller one, or none."""
    PIL.Image.MAX_IMAGE_PIXELS = None
    try:
        picture = PIL.Image.open(BytesIO(data), formats=_FORMATS)
        size, kind = picture.size, picture.format
        fits = max(size) <= LONGEST_SIDE and len(data) <= MOST_IMAGE_BYTES
        if kind == "PNG":
            # Decoding stops at the last pixel, but a stricter reader also checks the sums and the end.
            PIL.Image.open(BytesIO(data)).verify()
        picture.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
        bytes_a_pixel = 1 if picture.mode in ("1", "L", "P") else 4
        if picture.width * picture.height * bytes_a_pixel > MAX_DECODED_BYTES:
            return [], ImageReceipt(state="too_large", size=size)
        picture.load()
        is_animated = kind != "MPO" and getattr(picture, "is_animated", False)
        if fits and not is_animated:
            return [Image(data, image_type(data) or "")], ImageReceipt(state="whole", size=size, shown_size=size)
        small = _scaled(picture)
    except (OSError, SyntaxError, ValueError, EOFError, IndexError):
        return [], ImageReceipt(state="damaged")
    return [encode(small)], ImageReceipt(
        state="first_frame" if is_animated else "scaled", size=size, shown_size=small.size
    )


def _scaled(picture: PIL.Image.Image) -> PIL.Image.Image:
    """A band at a time, since a palette must become full colour before pixels can be averaged."""
    factor = max(max(picture.size) // LONGEST_SIDE, 1)
    small = PIL.Image.new("RGBA", (-(-picture.width // factor), -(-picture.height // factor)))
    rows = factor * max(_BAND_ROWS // factor, 1)
    for top in range(0, picture.height, rows):
        band = picture.crop((0, top, picture.width, min(top + rows, picture.height)))
        if band.mode.startswith("I"):
            band = band.point(lambda value: value / 256)
        small.paste(band.convert("RGBA").reduce(factor), (0, top // factor))
    small.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    small.info = {"exif": picture.info["exif"]} if "exif" in picture.info else {}
    return PIL.ImageOps.exif_transpose(small)


def encode(picture: PIL.Image.Image) -> Image:
    """As a PNG, which keeps text sharp, or as a JPEG where that would be too large."""
    file = BytesIO()
    picture.save(file, "PNG", compress_level=3)
    if file.tell() <= MOST_IMAGE_BYTES:
        return Image(file.getvalue(), "image/png")
    opaque = PIL.Image.alpha_composite(PIL.Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    for quality in _JPEG_QUALITIES:
        file = BytesIO()
        opaque.convert("RGB").save(file, "JPEG", quality=quality)
        if file.tell() <= MOST_IMAGE_BYTES:
            break
    return Image(file.getvalue(), "image/jpeg")
