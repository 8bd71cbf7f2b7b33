import csv
import io
import json

import pytest

from support.site import Response

FIELDS = ["place", "day", "wave height", "pier height", "sky", "fee"]
ROWS = [
    ["Quillby", "2020-02-28", 9, 100, "snow", "1,5"],
    ["Marlow", "2020-03-01", 10.5, 1, "fog", "2"],
    ["São Tomé", "2020-03-31", -3, 1, "sun", "3"],
    ["Tarn", "2021-01-01", None, 1, "light snow", "4"],
    ["Wick", "2019-12-31", 2000, 1, "sun", "0"],
]
RECORDS = [dict(zip(FIELDS, row, strict=True)) for row in ROWS]


def as_csv():
    text = io.StringIO()
    csv.writer(text).writerows([FIELDS, *ROWS])
    return text.getvalue()


def as_yaml():
    return "".join(
        "- " + "  ".join(f"{key}: {json.dumps(value, ensure_ascii=False)} # seen\n" for key, value in record.items())
        for record in RECORDS
    )


FILES = {"a.csv": as_csv(), "a.json": json.dumps(RECORDS), "a.yaml": as_yaml()}
PLACES = {
    "wave height > 9": ["Marlow", "Wick"],
    '"wave height">=9': ["Quillby", "Marlow", "Wick"],
    "wave height < 0": ["Tomé"],
    "wave height > 1,000": ["Wick"],
    "wave height=9": ["Quillby"],
    "wave height > 5000": [],
    "day>=2020-03 day<=2020-03": ["Marlow", "Tomé"],
    "day>2020": ["Tarn"],
    "sky!=Sun": ["Quillby", "Marlow", "Tarn"],
    'place!="sao tome" sun': ["Wick"],
    "snow or fog": ["Quillby", "Marlow", "Tarn"],
    "sky=snow OR sky=fog": ["Quillby", "Marlow"],
    "Wick or Tarn or Atlantis": ["Tarn", "Wick"],
}


def serve(site, name, text):
    return site.serve(f"/{name}", Response(text, content_type="text/plain; charset=utf-8"))


@pytest.mark.parametrize("name", FILES)
async def test_comparisons_and_alternatives_choose_the_right_rows(site, web, name):
    url = serve(site, name, FILES[name])
    for query, places in PLACES.items():
        reply = (await web.fetch(url, query=query)).text
        assert "Not compared" not in reply
        if places:
            assert f"{len(places)} of 5 " in reply, query
            assert all(place in reply for place in places), query
        else:
            assert " of 5 " not in reply.replace("None of 5 ", "")


@pytest.mark.parametrize("name", FILES)
async def test_values_that_cannot_be_compared_are_counted(site, web, name):
    reply = (await web.fetch(serve(site, name, FILES[name]), query="fee>1")).text
    assert "3 of 5 " in reply
    assert "Not compared: 1 value " in reply


async def test_a_name_of_several_words_needs_no_quotes(site, web):
    url = serve(site, "birds.csv", "bird,Bill Length (mm),Wing Length (mm)\nauk,300,20\ntern,30,250\nskua,40,229\n")
    reply = (await web.fetch(url, query="birds with Wing Length (mm) > 229")).text
    assert "1 of 3 rows holds: Wing Length (mm)>229." in reply
    assert "tern" in reply


async def test_a_file_ending_is_found_without_its_dot(site, web):
    types = {"video/one": {"endings": ["mp4"]}, "video/two.mp4": {"endings": ["uvu"]}, "a/b": {"note": "no mp4 here"}}
    reply = (await web.fetch(serve(site, "types.json", json.dumps(types)), query=".mp4")).text
    assert "2 of 3 records hold: (.mp4 or mp4)." in reply
