"""Image files."""

import io

import PIL.Image


def saved_as(kind, picture, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


PNG = saved_as("PNG", PIL.Image.new("RGB", (8, 8)))
