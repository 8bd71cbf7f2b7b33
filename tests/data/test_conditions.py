import csv
import io
import json

import pytest
import yaml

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
    "wave height is over 9": ["Marlow", "Wick"],
    "sky is not sun": ["Quillby", "Marlow", "Tarn"],
    "day before 2020-03": ["Quillby", "Wick"],
    "wave height=10.50": ["Marlow"],
    'wave height=""': ["Tarn"],
    'wave height!=""': ["Quillby", "Marlow", "Tomé", "Wick"],
    "day=2020-03": ["Marlow", "Tomé"],
    "day!=2020-03": ["Quillby", "Tarn", "Wick"],
    "sky=light snow pier height=1": ["Tarn"],
    "sky!=light snow": ["Quillby", "Marlow", "Tomé", "Wick"],
    "sky=light snow or sky=fog": ["Marlow", "Tarn"],
    "sky=sun Wick": ["Wick"],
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


BOATS = [
    {"name": "Auk", "flags": ["red", "deep blue", "green"], "hull": "white"},
    {"name": "Tern", "flags": ["deep blue"], "hull": "green"},
    {"name": "Skua", "flags": [{"edge": "green"}, "a, b]", "red"], "ports": ["deep blue", "green"]},
]
LISTS = {
    "indented.json": json.dumps(BOATS, indent=8),
    "compact.json": json.dumps(BOATS),
    "block.yaml": yaml.safe_dump(BOATS),
    "flow.yaml": yaml.safe_dump(BOATS, default_flow_style=None),
    "noted.yaml": yaml.safe_dump(BOATS).replace("\n", " # seen\r\n\r\n"),
}


@pytest.mark.parametrize("name", LISTS)
async def test_a_condition_finds_any_item_of_a_list(site, web, name):
    url = serve(site, name, LISTS[name])
    wanted = {"red": ["Auk", "Skua"], '"deep blue"': ["Auk", "Tern"], "green": ["Auk"], "blue": [], "white": []}
    for value, names in wanted.items():
        reply = (await web.fetch(url, query=f"flags={value}")).text
        assert (f"{len(names)} of 3 records" if names else f"No match for flags={value} in 3 records") in reply
        assert all(name in reply for name in names), value


@pytest.mark.parametrize("length", [5, 900])
@pytest.mark.parametrize(("name", "dump"), [("a.json", json.dumps), ("a.yaml", yaml.safe_dump)])
async def test_a_condition_finds_an_item_of_a_list_at_the_top(site, web, name, dump, length):
    flags = [f"flag{n}" for n in range(length)]
    url = serve(site, name, dump({"flags": flags, "spare": flags, "a": {}, "b": {}, "c": {}}))
    reply = (await web.fetch(url, query="flags=flag3")).text
    assert "\n/flags" in reply
    assert "/spare" not in reply


async def test_a_count_of_records_that_is_not_the_count_of_keys_is_explained(site, web):
    kinds = {f"kind{n}": {"size": n} for n in range(20)}
    explanation = "each part counts as a record"
    assert explanation not in (await web.fetch(serve(site, "a.yaml", yaml.safe_dump(kinds)), query="kind3")).text
    kinds["long"] = {"endings": [f"ending{n}" for n in range(200)]}
    assert explanation in (await web.fetch(serve(site, "b.yaml", yaml.safe_dump(kinds)), query="kind3")).text


async def test_a_value_after_a_column_of_several_words_is_looked_for_in_that_column(site, web):
    url = serve(site, "a.csv", as_csv())
    for query in ("pier height 100", "the pier height is 100"):
        assert "1 of 5 rows holds: pier height=100." in (await web.fetch(url, query=query)).text


SALE_FIELDS = ["buyer", "shop", "price", "paid", "sent", "due"]
SALES = [
    ["Auk", "Tarn, North", "$1,200", "2020-03-04T10:00:00Z", "3/4/2020 10:00", "3/4/2020"],
    ["Tern", "Tarn", "$9.50", "2020-03-04", "3/14/2020 9:00", "4/3/2020"],
    ["Skua", "Molly's", "$30.00", "2020-03-05T00:00:00Z", "4/1/2020 9:00", "5/5/2020"],
    ["Gull", "Wick & Co.", "$2.00", "2021-03-04T10:00:00Z", "12/31/2019 9:00", "1/2/2020"],
]
BUYERS = {
    "shop=Tarn, North price>1": ["Auk"],
    "shop=Tarn": ["Tern"],
    "shop=Molly's": ["Skua"],
    "shop=Wick & Co.?": ["Gull"],
    "price>=$30": ["Auk", "Skua"],
    "price=9.5": ["Tern"],
    "paid=2020-03-04": ["Auk", "Tern"],
    "sent>2020-03-04": ["Tern", "Skua"],
    "sent=2020-03-14": ["Tern"],
}


def serve_sales(site, name):
    text = io.StringIO()
    csv.writer(text).writerows([SALE_FIELDS, *SALES])
    records = [dict(zip(SALE_FIELDS, row, strict=True)) for row in SALES]
    return serve(
        site, name, {"a.csv": text.getvalue(), "a.json": json.dumps(records), "a.yaml": yaml.dump(records)}[name]
    )


@pytest.mark.parametrize("name", FILES)
async def test_values_as_people_write_them(site, web, name):
    url = serve_sales(site, name)
    for query, buyers in BUYERS.items():
        reply = (await web.fetch(url, query=query)).text
        assert f"{len(buyers)} of 4 " in reply, query
        assert [row[0] for row in SALES if row[0] in reply] == buyers, query


async def test_dates_that_may_be_read_two_ways_are_not_called_no_match(site, web):
    reply = (await web.fetch(serve_sales(site, "a.csv"), query="due>2020-03-15")).text
    assert "Could not test due>2020-03-15 on any of 4 rows." in reply


@pytest.mark.parametrize("name", FILES)
async def test_values_that_only_contain_a_conditions_text_are_counted(site, web, name):
    reply = (await web.fetch(serve(site, name, FILES[name]), query="sky=light")).text
    assert "No match for sky=light in 5 " in reply
    assert "Left out: 1 r" in reply


async def test_a_count_of_whole_cells_says_how_many_more_contain_the_text(site, web):
    reply = (await web.fetch(serve(site, "a.csv", as_csv()), query="sky=snow")).text
    assert "1 of 5 rows holds: sky=snow. Left out: 1 row " in reply


async def test_a_star_before_a_file_ending_is_ignored(site, web):
    url = serve(site, "a.csv", "file,size\nsrc/a.py,1\npy/b.js,2\n")
    assert "1 of 2 rows holds: .py." in (await web.fetch(url, query="*.py")).text
