"""The browser's own error page never passes for a site's."""

import socket

import pytest

from support.pages import failure
from support.site import Response
from support.steps import go, step
from webken import Session


@pytest.fixture
def dead():
    """An address that nothing listens at."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/"


@pytest.fixture
async def web(site, dead):
    async with Session(allow=[site.origin, dead.rstrip("/")]) as session:
        yield session


async def test_a_tab_whose_load_failed_holds_no_page(web, site, dead):
    clicked = await web.browser([go(site.serve("/", f"<a href={dead}>Away</a>")), step("click", "a")])
    assert f"The tab holds no page: {dead} did not load." in clicked.text
    assert "ERR_" not in clicked.text
    for read in ("get_accessibility_snapshot", "get_text", "get_markdown", "screenshot"):
        assert (await failure(web.browser([step(read)]))).code == "no_page"
    assert dead in (await web.browser([step("get_network_logs")])).text
    assert "Away" in (await web.browser([step("go_back")])).text


async def test_an_error_with_no_body_is_no_page(web, site):
    url = site.serve("/", Response(status=500))
    assert (
        f"HTTP 500. The tab holds no page: {url} sent an error with no content." in (await web.browser([go(url)])).text
    )


async def test_a_rendered_page_that_leads_nowhere_says_why(web, site, dead):
    error = await failure(web.fetch(site.serve("/", f"<script>location = '{dead}'</script>"), via="render"))
    assert error.code == "connection_refused"
    assert f"leads on to {dead}" in error.message
