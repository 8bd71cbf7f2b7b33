import pytest

from support.office import epub
from webken import convert

CHAPTER = (
    "<h1>Chapter 1. Tides</h1><h1>1.1 Neap</h1><h2>Note</h2><pre>1.2 Spring</pre><p>1.2 Spring</p><p>High water.</p>"
)
NCX = (
    '<ncx><navMap><navPoint><navLabel><text>1. Tides</text></navLabel><content src="a.xhtml"/>'
    '<navPoint><navLabel><text>1.1 Neap</text></navLabel><content src="a.xhtml#n"/></navPoint>'
    '<navPoint><navLabel><text>1.2 Spring</text></navLabel><content src="a.xhtml#s"/></navPoint>'
    "</navPoint></navMap></ncx>"
)
NAV = (
    '<html xmlns:epub="http://www.idpf.org/2007/ops"><body><nav epub:type="toc"><ol><li><a href="a.xhtml">1. Tides</a>'
    '<ol><li><a href="a.xhtml#n">1.1 Neap</a></li><li><a href="a.xhtml#s">1.2 Spring</a></li></ol></li></ol></nav>'
    "</body></html>"
)
IS_NCX = 'media-type="application/x-dtbncx+xml"'


def headings(data):
    return [line for line in convert(data).markdown.splitlines() if line.startswith("#")]


@pytest.mark.parametrize("contents", [(IS_NCX, NCX), ('properties="nav"', NAV)], ids=["EPUB 2", "EPUB 3"])
def test_headings_nest_as_the_contents_do(contents):
    data = epub(CHAPTER, contents=contents)
    assert headings(data) == ["# Chapter 1. Tides", "## 1.1 Neap", "### Note", "## 1.2 Spring"]
    assert "```\n1.2 Spring\n```" in convert(data).markdown


def test_broken_contents_leave_the_headings_as_they_are():
    assert headings(epub(CHAPTER, contents=(IS_NCX, "<ncx>"))) == ["# Chapter 1. Tides", "# 1.1 Neap", "## Note"]


def test_the_lines_of_a_contents_page_are_no_headings():
    data = epub("".join(f'<h2><a href="b.xhtml#{name}">{name}</a></h2>' for name in ("Neap", "Spring", "Ebb")))
    assert headings(data) == []
    assert "Spring" in convert(data).markdown
