"""An active Python environment serves where no project has the package."""

import pytest

from support.packages import install_python, write
from webken.libraries.packages import find_package


@pytest.mark.parametrize("variable", ["VIRTUAL_ENV", "CONDA_PREFIX"])
@pytest.mark.parametrize(
    ("files", "name", "ecosystem", "version"),
    [
        ({"notes.txt": ""}, "kit", None, "1.0"),
        ({"notes.txt": ""}, "toolkit", None, "1.0"),
        ({"notes.txt": ""}, "kit", "node", None),
        ({"package.json": "{}"}, "kit", None, None),
        ({"package.json": "{}"}, "kit", "python", "1.0"),
    ],
)
def test_outside_a_python_project(tmp_path, monkeypatch, variable, files, name, ecosystem, version):
    install_python(tmp_path / "elsewhere", "kit", "1.0", {"toolkit/__init__.py": ""})
    monkeypatch.setenv(variable, str(tmp_path / "elsewhere/.venv"))
    package = find_package(write(tmp_path / "here", files), name, ecosystem).package
    assert (package and package.version) == version


def test_a_project_above_comes_first(tmp_path, monkeypatch):
    install_python(tmp_path / "elsewhere", "kit", "1.0", {"kit.py": ""})
    install_python(tmp_path / "project", "kit", "2.0", {"kit.py": ""})
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "elsewhere/.venv"))
    assert find_package(write(tmp_path / "project/src", {"main.py": ""}), "kit").package.version == "2.0"
