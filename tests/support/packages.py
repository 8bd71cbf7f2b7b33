"""Made-up packages: installed in a project, or packed and served by a registry on loopback."""

import base64
import hashlib
import io
import json
import tarfile
import zipfile
from pathlib import Path

from support.site import Response

OPEN_SOURCE = "License: MIT\nProject-URL: Source, https://github.com/acme/kit\n"


def write(folder, files):
    for name, text in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def wheel_files(name, version, files, headers="", readme=""):
    info = f"{name.replace('-', '_')}-{version}.dist-info"
    files = {
        **files,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{headers}\n{readme}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    return {**files, f"{info}/RECORD": "".join(f"{each},,\n" for each in files)}


def install_python(project, name, version, files, headers="", readme=""):
    """Returns the folder that it is in."""
    write(project, {".venv/pyvenv.cfg": ""})
    return write(project / ".venv/lib/python3.12/site-packages", wheel_files(name, version, files, headers, readme))


def node_files(name, version, files, **manifest):
    return {"package.json": json.dumps({"name": name, "version": version, **manifest}), **files}


def install_node(project, name, version, files, **manifest):
    return write(project / "node_modules" / name, node_files(name, version, files, **manifest))


def tarball(files, links=()):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
        for name, target in dict(links).items():
            member = tarfile.TarInfo(f"package/{name}")
            member.type, member.linkname = tarfile.SYMTYPE, str(target)
            archive.addfile(member)
    return packed.getvalue()


class Registry:
    """Speaks to pip under /simple/, and to npm under /."""

    def __init__(self, site):
        self.site = site
        self._files = {}
        self._versions = {}

    def add_wheel(self, name, version, files, headers="", readme=""):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for path, text in wheel_files(name, version, files, headers, readme).items():
                archive.writestr(path, text)
        self.add_file(name, f"{name.replace('-', '_')}-{version}-py3-none-any.whl", packed.getvalue())

    def add_file(self, name, file, content):
        self.site[f"/files/{file}"] = Response(content, content_type="application/octet-stream")
        self._files.setdefault(name, []).append(file)
        links = "".join(f'<a href="/files/{each}">{each}</a>' for each in self._files[name])
        self.site[f"/simple/{name}/"] = Response(f"<!DOCTYPE html>{links}", content_type="text/html")

    def add_tarball(self, name, version, files, links=(), **manifest):
        content = tarball(node_files(name, version, files, **manifest), links)
        url = self.site.serve(f"/files/{name}-{version}.tgz", Response(content, content_type="application/gzip"))
        integrity = f"sha512-{base64.b64encode(hashlib.sha512(content).digest()).decode()}"
        versions = self._versions.setdefault(name, {})
        versions[version] = {"name": name, "version": version, "dist": {"tarball": url, "integrity": integrity}}
        for path in (name, name.replace("/", "%2f")):
            self.site[f"/{path}"] = {"name": name, "versions": versions, "dist-tags": {"latest": version}}
