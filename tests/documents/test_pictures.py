"""What a model is shown as a picture."""

import io
import random
from pathlib import Path

import PIL.Image
import pytest

from support.pages import SENTENCE, cli, failure
from support.pdfs import Picture, Text, make_pdf, rectangle
from support.pictures import saved_as
from support.site import Response
from webken.model.result import LONGEST_SIDE, MOST_IMAGE_BYTES


def noise(width, height):
    return PIL.Image.frombytes("RGB", (width, height), random.Random(1).randbytes(3 * width * height))


def opened(image):
    picture = PIL.Image.open(io.BytesIO(image.data))
    assert image.media_type == picture.get_format_mimetype()
    assert max(picture.size) <= LONGEST_SIDE
    assert len(image.data) <= MOST_IMAGE_BYTES
    return picture.convert("RGB")


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP"])
async def test_a_sound_image_is_passed_on_and_a_cut_one_is_not(web, site, kind):
    data = saved_as(kind, noise(200, 100))
    assert [image.data for image in (await web.fetch(site.serve("/whole", Response(data)))).images] == [data]
    result = await web.fetch(site.serve("/cut", Response(data[: len(data) // 2])))
    assert result.images == []
    assert "damaged or incomplete" in result.text


@pytest.mark.parametrize(("mode", "size"), [("P", (20_000, 1_000)), ("1", (40, 20_000)), ("RGBA", (3_000, 3_000))])
async def test_a_large_image_is_scaled_and_its_original_is_saved(web, site, mode, size):
    data = saved_as("PNG", PIL.Image.new("L", size, 255).convert(mode), compress_level=1)
    result = await web.fetch(site.serve("/large", Response(data)))
    assert opened(result.images[0]).getpixel((1, 1)) == (255, 255, 255)
    assert f"{size[0]}×{size[1]} pixels, shown at" in result.text
    assert Path(result.data.pages[0].file).read_bytes() == data


async def test_a_heavy_image_is_made_lighter(web, site):
    result = await web.fetch(site.serve("/heavy", Response(saved_as("PNG", noise(1_200, 1_000)))))
    assert opened(result.images[0]).size == (1_200, 1_000)


async def test_an_image_with_too_many_pixels_to_decode_is_named(web, site):
    data = bytearray(saved_as("GIF", noise(8, 8)))
    data[6:10] = (60_000).to_bytes(2, "little") * 2
    result = await web.fetch(site.serve("/vast", Response(bytes(data))))
    assert (result.images, "too many to scale" in result.text) == ([], True)


async def test_pages_of_a_pdf_come_as_pictures_three_at_a_time(web, site):
    url = site.serve("/a.pdf", Response(make_pdf("White", [rectangle(0, 0, 612, 792, "f")], "3", "4", "5", "6")))
    result = await web.fetch(url, pages="2-6", output="image")
    assert [opened(image).getpixel((9, 9))[0] for image in result.images] == [0, 255, 255]
    assert "pictures of pages 2-4 of 6" in result.text
    assert '"pages":"5-6","output":"image"' in result.text
    (image,) = (await web.fetch(f"{url}#page=2", output="image")).images
    assert opened(image).getpixel((9, 9)) == (0, 0, 0)
    assert (await failure(web.fetch(url, pages="7", output="image"))).code == "bad_pages"
    assert (await failure(web.fetch(url, query="white", output="image"))).code == "bad_arguments"


async def test_a_page_that_text_cannot_tell_offers_its_picture(web, site, monkeypatch):
    monkeypatch.setenv("WEBKEN_OCR", "off")
    data = make_pdf(SENTENCE, [Picture(bytes(4), 2, 2)], [Text(SENTENCE, font="Unmapped")])
    assert '"pages":"2-3","output":"image"' in (await web.fetch(site.serve("/a.pdf", Response(data)))).text
    assert "image" not in (await web.fetch(site.serve("/b.pdf", Response(make_pdf(SENTENCE))))).text


async def test_a_garbled_page_is_read_by_ocr(web, site):
    data = make_pdf([Text("Harbour closed today and all of tomorrow", size=24)])
    # The letters look right, but the font says that each is a private character.
    wrong = b"1 begincodespacerange <00><ff> endcodespacerange 1 beginbfrange <21><7f><e000> endbfrange"
    mapping = b"99 0 obj<</Length %d>>stream\n%s\nendstream endobj\n" % (len(wrong), wrong)
    data = data.replace(b"/Helvetica/Encoding", b"/Helvetica/ToUnicode 99 0 R/Encoding").replace(
        b"xref\n0", mapping + b"xref\n0"
    )
    result = await web.fetch(site.serve("/a.pdf", Response(data)))
    assert "Harbour closed today" in result.text
    assert "by OCR" in result.text


async def test_a_doubtful_place_is_named_with_the_call_for_its_picture(web, site):
    fraction = [Text("V + 2", 128, 93), Text("R", 138, 108), Text("I =", 108, 100), b"1 g", Text("Unseen", y=300)]
    text = (await web.fetch(site.serve("/a.pdf", Response(make_pdf(SENTENCE, fraction))))).text
    assert "marked as uncertain: equations (page 2); 1 hidden word left out" in text
    assert '"pages":"2","output":"image"' in text


async def test_only_a_pdf_or_an_image_has_pictures(web, site):
    url = site.serve("/a.txt", Response(SENTENCE.encode(), content_type="text/plain"))
    assert (await failure(web.fetch(url, output="image"))).code == "bad_arguments"


def test_the_command_line_prints_where_the_pictures_are(tmp_path):
    (tmp_path / "a.pdf").write_bytes(make_pdf("One", "Two"))
    paths = cli("fetch", tmp_path / "a.pdf", "--output", "image").stdout.split()
    assert [PIL.Image.open(path).format for path in paths] == ["PNG", "PNG"]
