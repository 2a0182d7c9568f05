import os
import textwrap

import pytest


@pytest.fixture
def every_python(tmp_path_factory, monkeypatch):
    """Takes code that each new Python process runs first, to play another platform or a broken installation."""

    def install(code):
        folder = tmp_path_factory.mktemp("site")
        (folder / "sitecustomize.py").write_text(textwrap.dedent(code), "utf-8")
        monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        monkeypatch.syspath_prepend(folder)

    return install
