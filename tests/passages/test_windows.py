from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from webken.model.result import Budget
from webken.passages.layout import scan
from webken.passages.windows import window

PARSER = MarkdownIt("commonmark").enable("table")
sizes = st.integers(1, 60)
blocks = st.one_of(
    sizes.map(lambda size: "prose é " * size),
    sizes.map(lambda size: "潮" * size * 9),
    sizes.map(lambda size: "```py\n" + "# code\n" * size + "```"),
    sizes.map(lambda size: "| head | b |\n| --- | --- |" + "\n| cell | 2 |" * size),
    st.just("## Heading"),
)


@given(st.lists(blocks, min_size=1, max_size=12).map("\n\n".join), st.integers(100, 700))
def test_windows_join_up_to_the_whole_and_break_no_block(markdown, chars):
    layout, budget, start, pieces = scan(markdown), Budget(chars, chars * 2, 30), 0, []
    while start < len(markdown):
        shown = window(layout, start, len(markdown), budget)
        assert budget.holds(shown.text)
        assert shown.end > start
        assert markdown[start : shown.end].strip() in shown.text
        tokens = PARSER.parse(shown.text + "\n\nafter")
        assert tokens[-2].content == "after"
        loose = [token.content for token in tokens if token.type == "inline" and token.level == 1]
        assert not any("code" in text or "cell" in text for text in loose)
        pieces.append(markdown[start : shown.end])
        start = shown.end
    assert "".join(pieces) == markdown
