"""The real libraries, for the tests that need them. `python tools/jars.py RELEASE` gets their jars."""

import shutil

import pytest

from tools import jars


def library(release):
    if not (shutil.which("java") and jars.folder_of(release).is_dir()):
        pytest.skip(f"needs Java and the jars of {release}")
    return jars.folder_of(release)
