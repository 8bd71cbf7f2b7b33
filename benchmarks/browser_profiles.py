"""The sign-up journey in each profile, and memory over 500 navigations.

python benchmarks/browser_profiles.py PAGES      (as for browser.py)
"""

import asyncio
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import harness

from browser import RESULT, serve

from support.chrome import UsersChrome
from support.steps import go, step
from webken import Session


async def journey(web: Session, url: str, profile: str) -> None:
    await web.browser([go(url)], profile=profile)
    typing = [step("type", "#name", text="Ada"), step("type", "#email", text="ada@kit.test")]
    assert (
        RESULT
        in (
            await web.browser([*typing, step("click", "label=Accept terms"), step("click", "#go")], profile=profile)
        ).text
    )


async def main(pages: Path) -> None:
    with serve(pages) as site:
        url = f"{site.origin}/signup.html"
        async with Session() as web:
            for number in range(1, 501):
                await web.browser([go(f"{url}?{number}")])
                if number in (50, 250, 500):
                    ours, *browser = map(harness.megabytes, harness.family())
                    print(f"after {number}: Python {ours:.0f} MB, browser {sum(browser):.0f} MB")
        profiles = list(Path(tempfile.gettempdir()).glob("webken-browser-*"))
        print(f"left behind: {len(harness.family()) - 1} processes, {len(profiles)} profiles")

        with UsersChrome(harness.HOME / "profile"):
            async with Session(ask=lambda _: "session+act") as web:
                turns = [partial(journey, web, url, profile) for profile in ("isolated", "chrome")]
                rounds = [[await harness.milliseconds(turn) for turn in turns] for _ in range(10)][1:]
        isolated, chrome = map(median, zip(*rounds, strict=True))
        print(f"journey: isolated {isolated:.0f} ms, chrome {chrome:.0f} ms ({chrome / isolated:.1f}x)")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
