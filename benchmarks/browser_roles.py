"""How often a snapshot gives a control the role and name that Chromium's own accessibility tree gives it.

python benchmarks/browser_roles.py SET.tar.xz [PAGES]
"""

import asyncio
import json
import os
import re
import sys
from collections import Counter
from pathlib import Path

import harness  # noqa: F401

import metrics

from support.site import Response, Site
from support.steps import go, step
from webken import Error, Session
from webken.browsing.browsers import Browsers
from webken.browsing.isolated.profile import IsolatedProfile
from webken.browsing.profile import CdpError

ROLES = "button link textbox searchbox checkbox radio combobox switch slider spinbutton tab menuitem"
CONTROL = re.compile(rf'\[(e\d+) ({"|".join(ROLES.split())})\b(?: ("(?:[^"\\]|\\.)*"))?')
CONTROLS_A_PAGE = 60


async def compare(web: Session, url: str) -> list[tuple[tuple[str, str], tuple[str, str]]]:
    result = await web.browser([go(url), step("get_accessibility_snapshot")])
    tab = web.resources.shared(Browsers).of(web.resources.shared(IsolatedProfile)).active
    # An inner frame's lines are indented.
    controls = CONTROL.findall(re.sub(r"(?m)^  .*", "", result.data.steps[-1].text))
    pairs = []
    for ref, role, name in controls[:: len(controls) // CONTROLS_A_PAGE + 1]:
        tree = await tab.send(
            "Accessibility.getPartialAXTree", objectId=await tab.main.handle(ref), fetchRelatives=False
        )
        if not (node := tree["nodes"][0])["ignored"]:
            theirs = (node["role"]["value"], " ".join(node.get("name", {}).get("value", "").split()))
            pairs.append(((role, json.loads(name or '""')), theirs))
    return pairs


def agree(ours: tuple[str, str], theirs: tuple[str, str]) -> bool:
    """A long name is cut short in a snapshot."""
    is_start = ours[1].endswith("…") and theirs[1].startswith(ours[1][:-1].rstrip())
    return ours[0] == theirs[0] and (ours[1] == theirs[1] or is_start)


async def main(archive: Path, count: int) -> None:
    # Nothing that the pages refer to is allowed, or even looked up.
    os.environ["WEBKEN_MODE"], os.environ["WEBKEN_PREAPPROVED"] = "strict", "false"
    pairs, failures = [], 0
    with Site() as site:
        async with Session() as web:
            for page in metrics.load(archive)[:count]:
                try:
                    pairs += await compare(web, site.serve(f"/{page.id}", Response(page.html)))
                except (Error, CdpError):
                    failures += 1
    differing = Counter(pair for pair in pairs if not agree(*pair))
    print(f"{1 - differing.total() / len(pairs):.1%} of {len(pairs)} controls agree; {failures} pages failed")
    for (ours, theirs), times in differing.most_common(25):
        print(f"{times:4} ours {ours}, Chromium's {theirs}"[:200])


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1000))
