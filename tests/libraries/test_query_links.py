import pytest

from support.pages import article
from webken.libraries.site.scope import page_named_by_query

SITE = "https://a.test/"


@pytest.mark.parametrize(
    ("link", "page"),
    [
        ("list/?page=2", "list/?page=2"),
        ("help.cgi?topic=setup", "help.cgi?topic=setup"),
        ("article.php?id=3", "article.php?id=3"),
        ("guide?utm_source=menu&utm_medium=web", "guide"),
        ("guide.html?highlight=crane", "guide.html"),
        ("del.php?id=3", None),
        ("list/?page_size=50", None),
        ("list/?page=2&sort=name", None),
        ("wiki/Start?action=history", None),
    ],
)
def test_which_queries_name_a_page(link, page):
    assert page_named_by_query(SITE + link) == (page and SITE + page)


async def test_further_pages_of_a_list_are_read_and_other_queries_are_counted(web, site):
    links = "".join(f"<p><a href='?{query}'>More</a>" for query in ("page=2", "sort=name", "page=logout", "sort=name"))
    site["/"] = lambda request: article(
        "Vessels", ("Zephyrine is laid up." if request.query else "Skua sails.") + links
    )
    result = await web.docs(site.origin, "Zephyrine")
    assert "Zephyrine is laid up" in result.text
    assert "all 2 pages found. Not followed: 2 links with a query string." in result.text
    assert [request.query for request in site.requests if request.query] == [{"page": "2"}]
