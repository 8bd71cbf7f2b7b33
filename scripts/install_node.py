"""Installs Node from conda-forge on a machine with no micromamba: install_node.py FOLDER SPEC."""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def main(folder: str, spec: str) -> None:
    records = await solve(["conda-forge"], [spec], virtual_packages=VirtualPackage.detect())
    await install(records, folder, show_progress=False)


asyncio.run(main(*sys.argv[1:]))
