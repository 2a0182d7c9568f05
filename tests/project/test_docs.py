"""Runs each page's `sh` and `python` blocks in order, in a folder that looks like the repository's root.

There `target/dependency` holds the jars of DL4J, as Maven would leave them. Without Java, blocks that need it
are left out.
"""

import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.support.command import COMMAND, REPOSITORY
from tests.support.pages import PAGES, blocks
from tools import jars

JARS = jars.folder_of(jars.LATEST)
HAS_JAVA = bool(shutil.which("java")) and JARS.is_dir()
NEEDS_JAVA = re.compile(r"classpath|\b(java|javac|mvn) |tools/(jars|record)\.py")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def can_run(block):
    return (HAS_JAVA or not NEEDS_JAVA.search(block.code)) and all(map(importlib.util.find_spec, block.needs))


@pytest.fixture
def root(tmp_path, monkeypatch):
    folder, programs = tmp_path / "root", tmp_path / "bin"
    for name in ("examples", "tests/cases/dl4j"):
        shutil.copytree(REPOSITORY / name, folder / name)
    (folder / "target").mkdir()
    (folder / "target" / "dependency").symlink_to(JARS)
    for cases in (REPOSITORY / "tests" / "cases").iterdir():
        if cases.name != "dl4j":
            (folder / "tests" / "cases" / cases.name).symlink_to(cases)
    programs.mkdir()
    for name, command in {"nd4j2onnx": COMMAND, "python": [sys.executable], "python3": [sys.executable]}.items():
        (programs / name).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        (programs / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(programs), prepend=os.pathsep)
    # Spark stays on this machine, and OpenVINO goes without the tool that reports its use.
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setitem(sys.modules, "openvino.tools.ovc", None)
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.skipif(sys.platform == "win32", reason="the commands are a POSIX shell's")
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(each.language in ("sh", "python") for each in blocks(page.read_text("utf-8")))],
    ids=lambda page: page.name,
)
def test_every_block_runs(page, root):
    names = {"__name__": "__main__"}
    for block in blocks(page.read_text("utf-8")):
        if block.file:
            (root / block.file).parent.mkdir(parents=True, exist_ok=True)
            (root / block.file).write_text(block.code, "utf-8")
        elif not can_run(block):
            continue
        elif block.language == "python":
            exec(compile("\n" * (block.line - 1) + block.code, str(page), "exec"), names)
        elif block.language == "sh":
            result = subprocess.run(["bash", "-ec", block.code], capture_output=True, text=True, timeout=300)
            assert result.returncode == 0, f"{page.name}:{block.line}\n{block.code}\n{result.stdout}{result.stderr}"


@each_page
def test_no_command_escapes_by_lacking_a_language(page):
    unmarked = [each for each in blocks(page.read_text("utf-8")) if each.language in ("", "bash", "shell", "console")]
    assert [each.line for each in unmarked if re.search(r"^(\$ )?nd4j2onnx ", each.code, re.MULTILINE)] == []


@each_page
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)[^)]*\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_marks_before_a_block():
    text = "<!-- not run: slow -->\n```sh\na\n```\n\n<!-- file: x/y.yaml -->\n```yaml\nb\n```\n"
    text += "- item\n  ```sh\n  c\n  ```\n"
    assert [(each.line, each.code, each.file) for each in blocks(text)] == [(8, "b\n", "x/y.yaml"), (12, "c\n", None)]
