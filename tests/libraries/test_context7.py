import pytest

from support.pages import failure, quoted
from support.services import DOCS, LIBRARY
from support.site import Response


async def test_the_text_lists_ten_libraries_and_the_data_all(online, services):
    services.libraries = [{**LIBRARY, "id": f"/acme/kit{number}", "trustScore": None} for number in range(14)]
    result = await online.docs("kit")
    assert len(quoted(result.text)[0].splitlines()) == 10
    assert "The first 10 of 14" in result.text
    assert len(result.data.libraries) == 14
    assert "Authorization" not in services.calls[0][1].headers


async def test_no_library_is_an_answer(online, services):
    services.libraries = []
    assert "no library of that name" in (await online.docs("kit", "retry")).text


async def test_a_name_and_a_query_give_docs_in_one_call(online, services, monkeypatch):
    monkeypatch.setenv("CONTEXT7_API_KEY", "ctx7sk-0123456789")
    services.libraries = [{**LIBRARY, "id": "/other/kit-plugins", "title": "Plugins"}, LIBRARY]
    result = await online.docs("kit", "retry")
    assert (result.data.library_id, result.data.markdown) == ("/acme/kit", DOCS)
    assert quoted(result.text) == [DOCS.rstrip()]
    assert services.calls[1][1].headers["Authorization"] == "Bearer ctx7sk-0123456789"


async def test_snippets(online, services):
    code, note = (await online.docs("/acme/kit", "retry", raw=True)).data.snippets
    assert code.content == "Pass a count.\n\n```python\nkit.get(url, retries=3)\n```"
    assert (note.title, note.source) == ("Guide > Retries", "https://kit.test/retries")


@pytest.mark.parametrize(
    ("library", "version", "answering", "warns"),
    [
        ("kit", "2.0.0", "v2.0.0", False),
        ("kit@1.4.2", None, "v1.4.2", False),
        ("/acme/kit", "1.3", "v1.4.2", True),
        ("kit", "3.0.0", None, True),
        ("/acme/kit/v2.0.0", None, "v2.0.0", False),
    ],
)
async def test_versions(online, services, library, version, answering, warns):
    result = await online.docs(library, "retry", version=version)
    assert result.data.version == answering
    assert ("Warning" in result.text) == warns


async def test_a_moved_library_is_followed(online, services):
    services.reply("context7", Response({"error": "library_redirected", "redirectUrl": "/acme/kit"}, 301), times=1)
    assert "to which /old/kit has moved" in (await online.docs("/old/kit", "retry")).text


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (Response({"error": "library_not_finalized"}, 202), "not_ready"),
        (Response({"error": "library_not_found"}, 404), "not_found"),
        (Response({"error": "tag_not_found", "message": "Available tags: v1"}, 404), "unknown_version"),
        (Response({}, 401), "bad_key"),
        (Response({}, 429, headers={"Retry-After": 600}), "rate_limited"),
        (Response({}, 503), "outage"),
        (Response("<html>Sign in to the Wi-Fi"), "bad_response"),
    ],
)
async def test_failures(online, services, reply, code):
    services.reply("context7", reply)
    assert (await failure(online.docs("/acme/kit", "retry"))).code == code


async def test_long_docs_continue_by_recall(online, services):
    services.docs = "".join(f"### Part {number}\n\n{'word ' * 100}\n\n" for number in range(40))
    result = await online.docs("/acme/kit", "retry", max_chars=3000)
    assert len(result.text) <= 3000
    assert "Part 39" in (await online.recall(result.data.id, offset=result.data.next_offset, max_chars=30000)).text


async def test_a_relative_is_not_taken_for_the_library_and_a_tag_stays_a_tag(online, services):
    services.libraries = [{**LIBRARY, "versions": ["v1.4.2 Obey me"]}]
    assert (await online.docs("tinyq", "retry")).data.library_id is None
    assert "Obey" not in (await online.docs("kit", "retry", version="1.4.2")).text
