import pytest

from support.pages import failure
from support.signing_in import PASSWORD, add_login_form, all_sent_to, save_secret
from support.site import redirect
from support.steps import go, step
from webken import Session

TYPE = step("type", "input", secret="admin")
PLAINEST_PART = "Tr0ub4"


@pytest.fixture
async def web(site, other_site):
    save_secret(site.origin)
    async with Session(allow=[site.origin, other_site.origin], ask=lambda _: session.answer) as session:
        session.answer = None
        yield session


async def test_it_signs_in_in_each_profile(run, site, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    add_login_form(site)
    save_secret(site.origin)
    result = await run(go(f"{site.origin}/login"), TYPE, step("click", "button"))
    assert "Members" in result.text


async def test_it_is_masked_wherever_it_comes_back(web, site):
    echo = (
        "console.error(value); out.textContent = document.title = value; fetch('/save?v=' + encodeURIComponent(value))"
    )
    page = site.serve("/", f'<input oninput="{echo}"><p id=out></p>')
    reads = ["get_accessibility_snapshot", "get_text", "get_markdown", "get_content", "list_tabs", "get_console_logs"]
    result = await web.browser([go(page), TYPE, *map(step, reads), step("get_network_logs", all=True)])
    assert not result.failed
    assert {"v": PASSWORD} in [each.query for each in site.requests]
    assert PLAINEST_PART not in f"{result.text}{result.data}"


async def test_a_picture_shows_dots_even_after_the_page_redraws_the_field(web, site):
    async def picture(html, *steps):
        page = site.serve("/", f"<style>* {{ caret-color: transparent; outline: 0 }}</style>{html}")
        return (await web.browser([go(page), *steps, step("screenshot")])).images[0].data

    dots = await picture(f"<input style='-webkit-text-security: disc' value={'x' * len(PASSWORD)}>")
    assert await picture("<input>", TYPE) == dots
    redraw = "const copy = document.createElement('input'); copy.value = value; this.replaceWith(copy)"
    assert await picture(f'<input oninput="{redraw}">', TYPE) == dots


async def test_another_origin_gets_nothing_by_page_frame_form_or_redirect(web, site, other_site):
    other = other_site.serve("/", "<input oninput=\"fetch('/?v=' + value)\">")
    site["/forward"] = redirect(other, 307)
    attempts = [
        [go(other), TYPE],
        [go(site.serve("/away", redirect(other))), TYPE],
        [go(site.serve("/frame", f"<iframe src={other}></iframe>")), TYPE | {"frame": "iframe"}],
        [go(site.serve("/form", f"<form method=post action={other}><input name=action></form>")), TYPE],
    ]
    for steps in attempts:
        assert (await web.browser(steps)).data.steps[-1].error["code"] == "refused"
    late = site.serve("/late", f"<form method=post onsubmit=\"action = '{other}'\"><input name=p><button>Go")
    for page in (late, site.serve("/307", "<form method=post action=/forward><input name=p><button>Go")):
        assert "would carry the secret" in (await web.browser([go(page), TYPE, step("click", "button")])).text
    assert PLAINEST_PART not in all_sent_to(other_site)


async def test_a_script_needs_approval_while_a_page_holds_it(web, site):
    add_login_form(site)
    script = [step("evaluate", script="document.querySelector('input')?.value ?? 'none'")]
    await web.browser([go(f"{site.origin}/login"), TYPE])
    assert (await failure(web.browser(script))).code == "not_permitted"
    web.answer = "yes"
    assert (await web.browser(script)).data.steps[0].value == "[hidden]"
    web.answer = None
    assert (await web.browser([step("click", "button"), *script])).data.steps[1].value == "none"


async def test_a_field_that_cuts_it_is_emptied(web, site):
    result = await web.browser([go(site.serve("/", "<input maxlength=8>")), TYPE])
    assert "cut or changed the secret" in result.text
    assert PLAINEST_PART not in (await web.browser([step("get_accessibility_snapshot")])).text
    assert (await failure(web.browser([TYPE | {"secret": "other"}]))).code == "unknown_secret"


async def test_an_ordinary_word_is_masked_where_it_may_be_an_echo_and_not_in_later_prose(web, site):
    save_secret(site.origin, value="ticket")
    form = site.serve("/", '<form method=post action=/answer><input oninput="out.textContent = value"><p id=out>')
    site["/answer"] = lambda request: "<p>You gave ticket"
    later = site.serve("/later", "<p>Open a ticket.<p>Password: ticket<p><input value=ticket>")
    typed = await web.browser([go(form), TYPE, step("get_text"), step("press", key="Enter")])
    assert "You gave [hidden]" in typed.text
    assert "ticket" not in typed.text
    for read in ("get_accessibility_snapshot", "get_content"):
        shown = (await web.browser([go(later), step(read)])).text
        assert "Open a ticket." in shown
        assert shown.count("ticket") == 1
    assert "ticket" not in (await web.browser([go(f"{site.origin}/answer")])).text
