"""Which version a site's answer is from, and finding another."""

import json

import pytest

from support.docs_sites import page
from support.site import Response, redirect

VERSIONS = {"": "3.1", "next/": "current", "2.9/": "2.9", "2.10/": "2.10"}


@pytest.fixture
def docs(site):
    """As Docusaurus builds it: the newest release has no folder, and no folder has a page of its own."""
    root = f"{site.origin}/port/docs/"
    links = [f"{root}{folder}{name}" for folder in VERSIONS for name in ("intro", "pour")]
    for folder, version in VERSIONS.items():
        head = f"<meta name=generator content=Docusaurus><meta name=docsearch:version content={version}>"
        site[f"/port/docs/{folder}intro"] = page("Intro", f"Welcome to release {version}.", *links, head=head)
        site[f"/port/docs/{folder}pour"] = page("Pour", f"Release {version} fills cups.", head=head)
    return root


@pytest.mark.parametrize(
    ("asked", "folder", "said"),
    [
        (None, "", "3.1"),
        ("3.1.4", "", "3.1"),
        ("2.9.1", "2.9/", "2.9"),
        ("2", "2.10/", "2.10"),
        ("next", "next/", "next"),
    ],
)
async def test_a_version_is_found_and_named(web, docs, asked, folder, said):
    result = await web.docs(f"{docs}intro", "fills cups", version=asked)
    assert result.data.site.passages[0].url == f"{docs}{folder}pour"
    assert (result.data.version, "Warning" in result.text) == (said, False)


async def test_the_page_that_answers_tells_the_version_where_the_home_page_does_not(web, site, docs):
    home = site.serve("/port/", page("Port", "Welcome.", f"{docs}intro"))
    result = await web.docs(home, "fills cups", version="3.1")
    assert (result.data.site.root, result.data.version, "Warning" in result.text) == (home, "3.1", False)


async def test_a_missing_version_names_those_that_there_are(web, docs):
    result = await web.docs(f"{docs}intro", "fills cups", version="1.0")
    assert "docs are for version 3.1, not 1.0" in result.text
    assert "`version` may be: 2.10, 2.9, next." in result.text


async def test_the_version_outlasts_a_new_survey_of_a_root_with_no_page(web, docs):
    await web.docs(f"{docs}intro", "fills cups")
    await web.docs(f"{docs}intro", "xylophone")
    assert (await web.docs(f"{docs}intro", "fills cups")).data.version == "3.1"


async def test_a_version_that_only_leads_to_the_current_docs_is_not_claimed(web, site, docs):
    for name in ("intro", "pour"):
        site[f"/port/docs/2.9/{name}"] = redirect(f"/port/docs/{name}")
    assert "for version 3.1, not 2.9" in (await web.docs(f"{docs}intro", "fills cups", version="2.9")).text


async def test_an_old_versions_address_is_not_called_current_and_leads_to_its_siblings(web, site):
    site["/1.2/"], site["/1.3/"] = page("Pour", "Decant fills cups."), page("Pour", "Pour fills cups.")
    assert "for version 1.2, not 9.0" in (await web.docs(f"{site.origin}/1.2/", "cups", version="9.0")).text
    assert "Pour fills" in (await web.docs(f"{site.origin}/1.2/", "cups", version="1.3.2")).text


@pytest.mark.parametrize(("listed", "found"), [("intro", 2), ("other", 1)])
async def test_a_preview_uses_its_projects_sitemap_if_that_lists_the_page(web, site, listed, found):
    site["/port/docs/intro"], site["/port/docs/orphan"] = page("Intro", "Welcome."), page("Orphan", "No link.")
    locations = (f"<url><loc>https://port.test/port/docs/{name}</loc></url>" for name in (listed, "orphan"))
    site["/port/sitemap.xml"] = Response("".join(locations))
    site["/port/docs/"] = redirect("/port/docs/intro")
    assert (await web.docs(f"{site.origin}/port/docs/", "welcome")).data.site.found == found


@pytest.mark.parametrize("published", ["https://port.test", "https://port.test/manual"])
async def test_a_preview_may_be_in_another_folder_than_the_published_site(web, site, published):
    site["/built/"], site["/built/parts/orphan"] = page("Intro", "Welcome."), page("Orphan", "No link.")
    locations = (f"<url><loc>{published}/{name}</loc></url>" for name in ("index.html", "parts/orphan"))
    site["/built/sitemap.xml"] = Response("".join(locations))
    assert (await web.docs(f"{site.origin}/built/", "welcome")).data.site.found == 2


@pytest.mark.parametrize(("path", "version"), [("", "1"), ("v1/pour", None)])
async def test_a_version_that_one_build_holds_beside_the_newest_is_searched_by_itself(web, site, path, version):
    head = '<script>var base_url = "/"</script>'
    root = site.serve("/", page("Port", "Welcome.", "v1/pour", "v1/boil", "v2/pour", "v2/boil", head=head))
    for name in ("v1", "v2"):
        site[f"/{name}/pour"] = page("Pour", f"Release {name} fills cups.", "boil", head=head)
        site[f"/{name}/boil"] = page("Boil", f"Release {name} heats water.", head=head)
    await web.docs(root, "fills cups")
    result = await web.docs(root + path, "fills cups", version=version)
    assert (result.data.site.passages[0].url, result.data.version) == (f"{root}v1/pour", "v1")


@pytest.mark.parametrize(("asked", "folder", "said"), [(None, "latest", "2.0"), ("1", "1.10", "1.10")])
async def test_a_list_of_versions_says_what_latest_is_and_leads_to_the_others(web, site, asked, folder, said):
    for name in ("latest", "1.9", "1.10"):
        site[f"/{name}/"] = page("Pour", "It fills cups.", head='<script>var base_url = "."</script>')
    listed = [{"version": "2.0", "aliases": ["latest"]}, {"version": "1.9"}, {"version": "1.10"}, {"version": "../x"}]
    site["/versions.json"] = Response(json.dumps(listed))
    result = await web.docs(f"{site.origin}/latest/", "fills cups", version=asked)
    assert (result.data.site.root, result.data.version) == (f"{site.origin}/{folder}/", said)
    assert "../x" not in result.text


async def test_a_patch_release_finds_its_series_under_a_v(web, site):
    site["/v1.2/"], site["/v1.3/"] = page("Pour", "Decant fills cups."), page("Pour", "Pour fills cups.")
    assert (await web.docs(f"{site.origin}/v1.3/", "cups", version="1.2.3")).data.version == "v1.2"


@pytest.mark.parametrize(
    ("title", "said"), [("Cup", "are of an unknown version"), ("Cup (Port 1.5.3 API)", "for version 1.5.3, not 2.0")]
)
async def test_docs_are_not_called_current_unchecked(web, site, title, said):
    assert said in (await web.docs(site.serve("/", page(title, "It holds tea.")), "tea", version="2.0")).text


@pytest.mark.parametrize(
    ("generator", "header", "version"),
    [
        ("Doxygen 1.9.4", "<span id=projectnumber>&#160;3.3\n</span>", "3.3"),
        ("rustdoc", "<nav><h2>port<span class=version>0.14.4</span></h2></nav>", "0.14.4"),
        ("Hugo", "<nav><h2>Theme<span class=version>7.6</span></h2></nav>", None),
    ],
)
async def test_a_version_that_the_generator_prints_is_named(web, site, generator, header, version):
    head = f"<meta name=generator content='{generator}'>{header}"
    assert (await web.docs(site.serve("/", page("Cup", "It holds tea.", head=head)), "tea")).data.version == version
