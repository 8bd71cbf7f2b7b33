"""A passage brings the footnotes that it marks."""

import pytest

from support.pages import SENTENCE
from support.site import Response
from webken.passages.footnotes import notes_for, notes_in

FILLER = "".join(f"## Berth {number}\n\n{SENTENCE} {SENTENCE}\n\n" for number in range(60))
NOTES = {"1": "[^1]: Not on Sundays.", "a": "[^a]: Per metre."}


async def ask(web, site, text, **arguments):
    url = site.serve("/fees.md", Response(text, content_type="text/markdown"))
    return await web.fetch(url, query="pilotage fee", **arguments)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Free.[^a] Open.[^1] Free.[^a]", ["a", "1"]),
        ("- Exceptions[^1]: none", ["1"]),
        ("Match `[^a]` or \\[^1].", []),
        ("```\ngrep [^a]\n```", []),
        ("Open.[^1]\n\n[^1]: Not on Sundays.", []),
        ("Open.[^2]", []),
    ],
)
def test_the_notes_that_a_text_marks(text, expected):
    assert notes_for(text, NOTES) == tuple(NOTES[label] for label in expected)


def test_a_note_has_its_further_lines_and_a_long_one_says_that_it_is_cut():
    notes = notes_in(f"[^1]: One\nmore.\n\n    And more.\n\nText.\n\n[^2]: Two.\n[^3]: {'word ' * 200}")
    assert notes["1"] == "[^1]: One\nmore.\n\n    And more."
    assert notes["2"] == "[^2]: Two."
    assert notes["3"].endswith("word […]")


async def test_a_passage_ends_with_its_own_notes(web, site):
    text = f"## Fees\n\nThe pilotage fee is 40.[^1]\n\n{FILLER}Quiet.[^2]\n\n[^1]: Doubled at night.\n\n[^2]: Mostly.\n"
    result = await ask(web, site, text)
    assert result.data.pages[0].passages[0].text == "The pilotage fee is 40.[^1]\n\n[^1]: Doubled at night."
    assert "did not fit" not in result.text


async def test_a_note_comes_once(web, site):
    fees = "## Fees\n\nThe pilotage fee is 40.[^1]\n\n## Tugs\n\nA tug's pilotage fee is 9.[^1]\n\n"
    result = await ask(web, site, f"{fees}{FILLER}[^1]: Doubled at night.\n")
    assert (result.text.count(".[^1]"), result.text.count("Doubled at night")) == (2, 1)
    assert "did not fit" not in result.text


async def test_notes_that_do_not_fit_are_owned_up_to(web, site):
    marks = "".join(f"[^{number}]" for number in range(12))
    notes = "".join(f"[^{number}]: {SENTENCE} {SENTENCE} {SENTENCE}\n\n" for number in range(12))
    result = await ask(web, site, f"## Fees\n\nThe pilotage fee is 40.{marks}\n\n{FILLER}{notes}", max_chars=1500)
    assert len(result.text) <= 1500
    assert "[^0]: " in result.text
    assert "Some footnotes did not fit." in result.text
