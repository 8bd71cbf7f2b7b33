"""Conditions in words, ranges, patterns, empty values, order and dotted names."""

import csv
import io
import json
import re

import pytest
import yaml

from support.site import Response

FIELDS = ["boat", "home port", "crew", "built", "rig"]
ROWS = [
    ["Auk", "Tarn", 9, "2009-10-01", "sloop(a)"],
    ["Tern", "Port Ness", 10, "2009-11-20", "sloop(b)"],
    ["Skua", "Wick", "NA", "2011-01-05T09:00:00Z", "ketch"],
    ["Gull", "Tarn", 6500, "1999-10-01", "gaff sloop"],
]
BOATS = {
    "crew between 9 and 10": "Auk Tern",
    "crew=10..7000": "Tern Gull",
    "crew=8-9": "Auk",
    "built from 2009 to 2010": "Auk Tern",
    "crew>6k": "Gull",
    "crew over 6.4 thousand": "Gull",
    "crew between 1 and 7 thousand": "Gull",
    "crew between 10 and 7 thousand": "Tern Gull",
    "built since 2011": "Skua",
    "built<2009-11-2": "Auk Gull",
    'home port in (Wick, "Port Ness")': "Tern Skua",
    "home port not in (Wick, Port Ness)": "Auk Gull",
    "rig=sloop*": "Auk Tern",
    "rig!=sloop*": "Skua Gull",
    "rig contains loo": "Auk Tern Gull",
    "rig ends with sloop": "Gull",
    'crew=""': "Skua",
    "crew is not null": "Auk Tern Gull",
    "without crew": "Skua",
    "October 2009": "Auk",
    "built 5 January 2011": "Skua",
    "built after Oct 2009": "Tern Skua",
}
IN_ORDER = {
    "highest crew": "Gull Tern Auk",
    "Which has the smallest crew?": "Auk Tern Gull",
    "Tarn sorted by crew desc": "Gull Auk",
    "order by built": "Gull Auk Tern Skua",
    "latest built rig=sloop*": "Tern Auk",
}
NAMES = ["a.csv", "a.json", "a.yaml"]


def serve(site, name, records):
    text = io.StringIO()
    if name.endswith("csv"):
        csv.writer(text).writerows([records[0], *(record.values() for record in records)])
    else:
        text.write(json.dumps(records) if name.endswith("json") else yaml.dump(records, sort_keys=False))
    return site.serve(f"/{name}", Response(text.getvalue(), content_type="text/plain; charset=utf-8"))


def fleet(site, name):
    return serve(site, name, [dict(zip(FIELDS, row, strict=True)) for row in ROWS])


async def boats(web, url, query):
    return re.findall("Auk|Tern|Skua|Gull", (await web.fetch(url, query=query)).text)


@pytest.mark.parametrize("name", NAMES)
async def test_phrases_choose_and_order_the_right_rows(site, web, name):
    url = fleet(site, name)
    for query, wanted in BOATS.items():
        assert sorted(await boats(web, url, query)) == sorted(wanted.split()), query
    for query, wanted in IN_ORDER.items():
        assert await boats(web, url, query) == wanted.split(), query


@pytest.mark.parametrize("name", NAMES)
async def test_a_condition_on_a_name_that_is_not_there_is_not_called_no_match(site, web, name):
    reply = (await web.fetch(fleet(site, name), query="sailors>1")).text
    assert re.search(r"Could not test sailors>1: no (column|key) is called sailors\.", reply)


@pytest.mark.parametrize("name", NAMES)
async def test_a_comparison_without_a_name_is_said_to_be_words(site, web, name):
    url = fleet(site, name)
    assert '"after 2009" was taken as words' in (await web.fetch(url, query="sloop launched after 2009?")).text
    for query in ("built after 2009", '"after 2009"'):
        assert "taken as words" not in (await web.fetch(url, query=query)).text


@pytest.mark.parametrize("name", NAMES)
async def test_names_with_marks(site, web, name):
    fields = ["boat/alias", "afloat?", "price_2013$", "beam(m)"]
    rows = [["Auk", "yes", 5, 3], ["Tern", "no", 70, 2]]
    url = serve(site, name, [dict(zip(fields, row, strict=True)) for row in rows])
    for query in ("afloat?=no", "price_2013$ over 6", "beam(m)<3", "boat/alias!=Auk afloat?=no"):
        assert (await boats(web, url, query))[-1:] == ["Tern"], query
        assert "1 of 2" in (await web.fetch(url, query=query)).text, query
    assert await boats(web, url, "highest price_2013$?") == ["Tern", "Auk"]


@pytest.mark.parametrize(
    "days", ["2014-7-1;2014-7-14;2014-12-3", "2014/07/01;2014/07/14;2014/12/03", "Jul 1, 2014;14 July 2014;3-Dec-2014"]
)
@pytest.mark.parametrize("name", NAMES)
async def test_dates_that_are_not_iso(site, web, name, days):
    rows = zip(("Auk", "Tern", "Skua"), days.split(";"), strict=True)
    url = serve(site, name, [{"boat": boat, "built": day} for boat, day in rows])
    for query, wanted in {
        "built=2014-07-01": "Auk",
        "built=2014-7-1": "Auk",
        "built before 2014-08": "Auk Tern",
        "built after August 2014": "Skua",
        "latest built": "Skua Tern Auk",
    }.items():
        assert await boats(web, url, query) == wanted.split(), query


async def test_a_month_finds_dates_in_other_forms_or_says_that_it_cannot(site, web):
    url = serve(site, "a.csv", [{"boat": "Auk", "built": "12/5/2017"}, {"boat": "Tern", "built": "5/21/2017"}])
    assert await boats(web, url, "December 2017") == ["Auk"]
    url = serve(site, "b.csv", [{"boat": "Auk", "built": "12/5/17"}, {"boat": "Tern", "built": "21-May-17"}])
    for query in ("built after 2017-06-01", "built=2017-12-05"):
        assert "Could not test built" in (await web.fetch(url, query=query)).text


async def test_na_among_codes_is_a_value(site, web):
    url = serve(site, "a.csv", [{"boat": "Auk", "flag": "NA"}, {"boat": "Tern", "flag": "NO"}])
    assert await boats(web, url, 'flag!=""') == ["Auk", "Tern"]


async def test_max_in_a_name_asks_for_no_order(site, web):
    url = serve(site, "a.csv", [{"boat": "Auk", "max crew": "NA"}, {"boat": "Tern", "max crew": 4}])
    assert await boats(web, url, "max crew") == ["Auk", "Tern"]


@pytest.mark.parametrize("name", NAMES[1:])
async def test_nested_keys_lists_and_absent_keys(site, web, name):
    records = [
        {"boat": "Auk", "owner": {"name": "Ann", "age": 70}, "crew": [{"name": "Bo", "age": 20}], "tags": ["old red"]},
        {"owner": {"name": "Bo", "age": 30}, "crew": [{"name": "Ann", "age": 80}], "boat": "Tern", "tags": ["blue"]},
        {"boat": "Skua", "owner": {"age": 40}, "name": "Bo"},
    ]
    url = serve(site, name, records)
    for query, wanted in {
        "owner.name=Bo": "Tern",
        "crew.name=Bo": "Auk",
        "owner.age>50": "Auk",
        "highest owner.age": "Auk Skua Tern",
        "tags contains red": "Auk",
        "without tags": "Skua",
        'owner.name=""': "Skua",
    }.items():
        assert await boats(web, url, query) == wanted.split(), query
    assert "no key is called builder.name" in (await web.fetch(url, query="builder.name=Bo")).text


async def test_a_verb_chooses_among_the_methods_of_a_path(site, web):
    def operation(summary):
        return {"summary": summary, "responses": {"200": {"description": "Berth created by a required user. " * 40}}}

    paths = {"/berths": {"get": operation("Berths, with the fields required"), "post": operation("Book one")}}
    paths |= {f"/tides{n}": {"get": {"summary": "Tide table. " * 100}} for n in range(12)}
    url = serve(site, "a.json", {"openapi": "3.0.0", "info": {"title": "Port"}, "paths": paths})
    reply = (await web.fetch(url, query="create a berth, required fields")).text
    assert re.findall(r"(GET|POST) /berths", reply)[0] == "POST"


async def test_a_column_with_decimal_commas_is_compared(site, web):
    url = site.serve(
        "/a.csv", Response("boat;length\nAuk;12,1\nTern;9,75\nSkua;10,250\nGull;11\n", content_type="text/csv")
    )
    assert await boats(web, url, "length>10 highest length") == ["Auk", "Gull", "Skua"]


@pytest.mark.parametrize("name", NAMES[1:])
async def test_conditions_meet_across_the_parts_of_a_long_item(site, web, name):
    def boat(name, port, trips):
        return {"boat": name, "port": port, "trips": [{"miles": trips + n, "log": "calm " * 20} for n in range(trips)]}

    url = serve(site, name, [boat("Auk", "Tarn", 2), boat("Tern", "Tarn", 90), boat("Skua", "Wick", 90)])
    assert await boats(web, url, "port=Tarn trips.miles>2") == ["Auk", "Tern"]
    assert await boats(web, url, "port=Tarn highest miles") == ["Tern", "Auk"]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("dates", [("1/25/2017", "2/1/2017"), ("Wed, 25 Jan 2017 09:00", "Wed, 01 Feb 2017 09:00")])
async def test_a_month_finds_dates_that_are_not_iso(site, web, name, dates):
    url = serve(site, name, [{"boat": "Auk", "built": dates[0]}, {"boat": "Tern", "built": dates[1]}])
    assert await boats(web, url, "January 2017") == ["Auk"]
    assert await boats(web, url, "latest built") == ["Tern", "Auk"]


@pytest.mark.parametrize("name", NAMES[:2])
async def test_a_month_is_not_called_absent_from_dates_that_cannot_be_read(site, web, name):
    url = serve(site, name, [{"boat": "Auk", "built": "1/25/17"}, {"boat": "Tern", "built": "2/1/17"}])
    reply = (await web.fetch(url, query="January 2017")).text
    assert "Could not test 2017-01" in reply
    assert "Not compared: 2 values" in reply
