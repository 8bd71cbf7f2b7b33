"""Ranking by meaning, with the real model, and what happens without it."""

import asyncio
import shutil
import sqlite3
import sys
from collections import Counter

import pytest

from support.pages import cli
from support.site import Response
from webken import Session
from webken.model.document import Document
from webken.passages.closeness import Closeness, Near
from webken.passages.pieces import entries_of
from webken.passages.queries import parse_query
from webken.passages.ranking import Candidates, rank
from webken.passages.runs import runs_of
from webken.retrieval import meaning
from webken.store.model_files import CHECKSUMS, REVISION, find_model

TOPICS = {
    "Moorings": "Each vessel is tied to the quay with four lines, and the crew checks them at every change of tide.",
    "Fees": "The owner pays the harbour office for each night, and the amount depends on the length of the hull.",
    "Illness": "A sailor with a fever stays on board until a physician has examined the whole crew.",
    "Storms": "When a gale is forecast the gates are shut, and nothing may leave until the wind has dropped.",
    "Refuse": "Rubbish and used oil are collected from the yellow containers behind the workshop on Mondays.",
}
GUIDE = "# Guide\n\n" + "".join(f"## {title}\n\n{text}\n\n" for title, text in TOPICS.items())
QUESTION = "what should I do if somebody gets sick"


def markdown(text):
    return Response(text, content_type="text/markdown")


@pytest.fixture
def guide(site):
    return site.serve("/guide.md", markdown(GUIDE))


@pytest.fixture
def embedded(monkeypatch):
    """The texts that the model is given."""
    texts, run = [], meaning.run_in_model_worker

    async def watch(function, files, given):
        if function is meaning.embed:
            texts.extend(given)
        return await run(function, files, given)

    monkeypatch.setattr(meaning, "run_in_model_worker", watch)
    return texts


@pytest.fixture
def model_copy(tmp_path):
    for name, path in zip(CHECKSUMS, find_model(""), strict=True):
        (tmp_path / "model" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, tmp_path / "model" / name)
    return tmp_path / "model"


@pytest.fixture
def hub(other_site, tmp_path, monkeypatch):
    """A stand-in for the model hub, and an empty cache of it."""
    for (name, checksum), path in zip(CHECKSUMS.items(), find_model(""), strict=True):
        headers = {"ETag": f'"{checksum}"', "X-Repo-Commit": REVISION}
        response = Response(path.read_bytes(), content_type="application/octet-stream", headers=headers)
        other_site[f"/Xenova/all-MiniLM-L6-v2/resolve/{REVISION}/{name}"] = response
    monkeypatch.delenv("HF_HUB_OFFLINE")
    monkeypatch.setenv("HF_ENDPOINT", other_site.origin)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub" / "cache"))
    monkeypatch.setenv("HF_TOKEN", "hf_private")
    return other_site


def ask_in_a_new_process(url):
    done = cli("fetch", url, "--query", QUESTION)
    return done.stdout + done.stderr


def best(result):
    return result.data.pages[0].passages[0].path[-1]


async def test_a_question_that_shares_no_word_with_its_answer(web, guide):
    assert best(await web.fetch(guide, query=QUESTION)) == "Illness"
    assert (await web.recall(query="where can I throw away my garbage")).data.passages[0].path[-1] == "Refuse"


async def test_a_docs_site_is_ranked_by_meaning(web, site):
    site["/"] = "<main><h1>Port</h1>" + "".join(f"<p><a href={title}.html>{title}</a>" for title in TOPICS)
    for title, text in TOPICS.items():
        site[f"/{title}.html"] = f"<title>{title}</title><main><h1>{title}</h1><p>{text}</main>"
    assert "/Illness.html" in (await web.docs(site.origin + "/", query=QUESTION)).data.site.passages[0].url


@pytest.mark.parametrize("query", ["Fees", "gale forecast gates", "Harbour.open_gates"])
async def test_a_symbol_or_a_plain_match_does_not_use_the_model(web, guide, embedded, query):
    await web.fetch(guide, query=query)
    assert embedded == []


async def test_a_site_is_read_further_after_the_reply(web, guide, embedded, monkeypatch):
    await web.fetch(guide)
    monkeypatch.setattr(meaning.Effort.SITE, "with_words", 0)
    monkeypatch.setattr(meaning.Effort.SITE, "nearby", 0)
    await web.recall(query=QUESTION)
    await asyncio.gather(*web.context().shared(meaning._Background)._work)
    assert (await web.recall(query=QUESTION)).data.passages[0].path[-1] == "Illness"


async def test_a_later_question_embeds_only_itself(web, guide, embedded):
    await web.fetch(guide, query=QUESTION)
    embedded.clear()
    assert best(await web.fetch(guide, query="how much does it cost")) == "Fees"
    assert embedded == ["how much does it cost"]


async def test_vectors_of_a_public_page_serve_the_next_session(internet, embedded):
    internet.host("port.test").serve("/guide.md", markdown(GUIDE))
    for _ in range(2):
        embedded.clear()
        async with Session(network=internet.network()) as session:
            assert best(await session.fetch("https://port.test/guide.md", query=QUESTION)) == "Illness"
    assert embedded == [QUESTION]


async def test_nothing_of_a_private_page_reaches_the_disk(web, guide, home):
    await web.fetch(guide, query=QUESTION)
    await web.recall(query=QUESTION)
    for path in home.rglob("*.sqlite"):
        database = sqlite3.connect(path)
        for (table,) in database.execute(
            "SELECT name FROM sqlite_master WHERE name IN ('pieces', 'vectors')"
        ).fetchall():
            assert database.execute(f"SELECT count(*) FROM {table}").fetchone() == (0,)
        database.close()
    assert not (home / "cache" / "passages-4").exists()


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("# Hafen\n\nBei Sturm werden die Tore geschlossen, und kein Schiff darf auslaufen.", "wann bleiben Tore zu"),
        (GUIDE, "wie hoch sind eigentlich Liegegebühren harbour"),
        (GUIDE, "сколько стоит стоянка harbour"),
    ],
    ids=["German text", "German question", "Russian question"],
)
async def test_other_languages_are_ranked_by_words(web, site, embedded, text, query):
    assert (await web.fetch(site.serve("/", markdown(text)), query=query)).data.pages[0].passages
    assert embedded == []


async def test_a_weak_result_says_so_and_a_good_one_does_not(web, guide):
    assert "A weak match" in (await web.fetch(guide, query="how do I compile a kernel module on Mondays")).text
    assert "weak" not in (await web.fetch(guide, query="yellow containers")).text
    assert "No passage matches" in (await web.fetch(guide, query="how do I compile a kernel module")).text


async def test_a_model_that_is_too_slow_leaves_the_words_to_answer(web, guide, monkeypatch):
    monkeypatch.setattr(meaning, "_SHARE_OF_DEADLINE", 0)
    assert best(await web.fetch(guide, query="when does a doctor see somebody with a fever")) == "Illness"


@pytest.mark.parametrize("trouble", ["is off", "is not downloaded", "are damaged"])
async def test_without_the_model_words_answer_and_the_reply_says_so_once(site, guide, model_copy, monkeypatch, trouble):
    monkeypatch.setenv("WEBKEN_MODE", "strict")
    monkeypatch.setenv("WEBKEN_MODEL_FOLDER", str(model_copy))
    if trouble == "is off":
        monkeypatch.setenv("WEBKEN_RANK_BY_MEANING", "false")
    elif trouble == "is not downloaded":
        shutil.rmtree(model_copy)
    else:
        (model_copy / "tokenizer.json").write_text("{}")
    async with Session(allow=[site.origin]) as web:
        first, second = [await web.fetch(guide, query="who treats somebody with a fever") for _ in range(2)]
    assert best(first) == best(second) == "Illness"
    assert "Ranked by words alone" in first.text
    assert trouble in first.text
    assert "words alone" not in second.text


def test_a_platform_without_the_runtime(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert find_model("") == "unsupported"


def test_the_command_downloads_checks_and_repairs(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("WEBKEN_MODE", "strict")
    folder = cli("model").stdout.strip()
    assert folder.startswith(str(tmp_path / "hub"))
    assert not any("Authorization" in request.headers for request in hub.requests)
    path = next(path for path in hub.pages if path.endswith("tokenizer.json"))
    right, hub.pages[path].body = hub.pages[path].body, b"{}"
    (tmp_path / folder / "tokenizer.json").write_text("damaged")
    refused = cli("model")
    assert (refused.returncode, "wrong checksum" in refused.stderr) == (1, True)
    hub.pages[path].body = right
    assert cli("model").stdout.strip() == folder


async def test_the_first_question_starts_one_download_and_later_ones_use_it(hub, guide, tmp_path, monkeypatch):
    monkeypatch.setenv("WEBKEN_MODEL_FOLDER", str(tmp_path / "model"))
    assert "is being downloaded" in ask_in_a_new_process(guide)
    while isinstance(find_model(str(tmp_path / "model")), str):
        await asyncio.sleep(0.1)
    async with Session(allow=[guide]) as web:
        assert best(await web.fetch(guide, query=QUESTION)) == "Illness"
    assert [request.method for request in hub.requests if request.path.endswith(".onnx")].count("GET") == 1


@pytest.mark.parametrize("setting", ["WEBKEN_MODE=strict", "WEBKEN_DENY={hub}"])
def test_no_download_where_the_user_ruled_it_out(hub, guide, home, monkeypatch, setting):
    monkeypatch.setenv(*setting.format(hub=hub.origin).split("="))
    assert "webken model" in ask_in_a_new_process(guide)
    assert not (home / "cache" / "model-download").exists()
    assert hub.requests == []


def test_the_runtime_keeps_no_telemetry(guide, tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    assert "physician" in cli("fetch", guide, "--query", QUESTION).stdout
    assert list(tmp_path.iterdir()) == []


def test_the_model_is_given_each_word_once_under_its_heading():
    text = "# Cranes\n\nThe crane lifts 40 boxes, and `liftBox()` is not for lifting SQLite."
    (entry,) = entries_of(Document(markdown=text), "guide")
    assert [run.text for run in runs_of(entry.piece)] == ["cranes: lifts boxes not sqlite"]


async def test_a_paragraph_that_answers_comes_before_a_label_of_the_subject(web, site):
    text = f"{GUIDE}## Sickness\n\nSee above.\n\n## Unwell\n\nRemoved.\n"
    assert best(await web.fetch(site.serve("/", markdown(text)), query="what happens if a seaman is ill")) == "Illness"


async def test_a_question_that_a_site_has_only_half_of_is_not_answered_as_sure(web, site):
    site["/"] = "<main><h1>Port</h1>" + "".join(f"<p><a href={title}.html>{title}</a>" for title in TOPICS)
    for title, text in TOPICS.items():
        site[f"/{title}.html"] = f"<title>{title}</title><main><h1>{title}</h1><p>{text}</main>"
    result = await web.docs(site.origin + "/", query="does the owner pay the harbour office in cash")
    assert "only the nearest passages" in result.text


def test_a_table_that_has_the_words_is_not_lost_among_nearer_prose():
    text = "## Moorings\n\n| BRTH | quay depth 9 |\n|---|---|\n\n" + "".join(
        f"## Note {number}\n\n{TOPICS['Storms']}\n\n" for number in range(20)
    )
    table, *prose = entries_of(Document(markdown=text), "guide")
    near = {table: Near(0.1, [0.1])} | {
        entry: Near(0.6 - place / 100, [0.6 - place / 100]) for place, entry in enumerate(prose)
    }
    candidates = Candidates([table], Counter(quay=1, depth=1), len(near))
    ranking = rank(parse_query("what is the depth of the quay"), candidates, closeness=Closeness(near, 0.6))
    assert table in [hit.entry for hit in ranking.hits[:6]]
