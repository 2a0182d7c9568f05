"""Runs each page's blocks in order, and compares the output that it shows. tests/support/pages.py has the notation.

They run as for a user without a checkout, in a folder with the bundled examples. There `target/dependency` holds the
jars of DL4J, as Maven would leave them. Without Java, blocks that need it are left out.
"""

import contextlib
import importlib.util
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap

import pytest

import nd4j2onnx
from tests.support.command import COMMAND, REPOSITORY
from tests.support.pages import PAGES, blocks, commands, shows
from tools import jars

JARS = jars.folder_of(jars.LATEST)
HAS_JAVA = bool(shutil.which("java")) and JARS.is_dir()
NEEDS_JAVA = re.compile(r"classpath|\b(java|javac|mvn) |tools/(jars|record)\.py")
RUNNABLE = ("sh", "console", "python")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def can_run(block):
    code = "\n".join(command for command, _ in commands(block.code)) if block.language == "console" else block.code
    return (HAS_JAVA or not NEEDS_JAVA.search(code)) and all(map(importlib.util.find_spec, block.needs))


def shell(code, place, status=0):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    result = subprocess.run(["bash", "-ec", code], **streams, encoding="utf-8", timeout=300)
    assert result.returncode == status, f"{place}\n{code}\n{result.stdout}"
    return result.stdout


@pytest.fixture
def root(tmp_path, monkeypatch):
    folder, programs = tmp_path / "root", tmp_path / "bin"
    (folder / "target").mkdir(parents=True)
    (folder / "target" / "dependency").symlink_to(JARS)
    nd4j2onnx.copy_examples(folder / "examples")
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
    [page for page in PAGES if any(each.language in RUNNABLE for each in blocks(page.read_text("utf-8")))],
    ids=lambda page: page.name,
)
def test_every_block_runs(page, root):
    names, printed, outputs = {"__name__": "__main__"}, None, []
    for block in blocks(page.read_text("utf-8")):
        place = f"{page.name}:{block.line}"
        if block.file:
            (root / block.file).parent.mkdir(parents=True, exist_ok=True)
            (root / block.file).write_text(block.code, "utf-8")
        elif block.mark == "prints":
            outputs += [] if printed is None else [(place, block.code, printed)]
        elif not can_run(block):
            printed = None
        elif block.language == "python":
            with contextlib.redirect_stdout(io.StringIO()) as stream:
                exec(compile("\n" * (block.line - 1) + block.code, str(page), "exec"), names)
            printed = stream.getvalue()
        elif block.language == "sh":
            shell(block.code, place)
        elif block.language == "console":
            steps = commands(block.code)
            for number, (command, shown) in enumerate(steps, 1):
                status = int(block.mark == "fails" and number == len(steps))
                outputs.append((f"{place}: {command}", shown, shell(command, place, status)))
    wrong = [f"{place} prints\n{actual}" for place, shown, actual in outputs if not shows(shown, actual)]
    if wrong:
        pytest.fail("\n".join(wrong), pytrace=False)


@each_page
def test_no_command_escapes_by_lacking_a_language(page):
    unmarked = [each for each in blocks(page.read_text("utf-8")) if each.language in ("", "bash", "shell", "text")]
    assert [each.line for each in unmarked if re.search(r"^(\$ )?nd4j2onnx ", each.code, re.MULTILINE)] == []


def prose(page):
    return re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)


@each_page
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)[^)]*\)", prose(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"(?s)```.*?```", "", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_to_headings(page):
    links = re.findall(r"\]\(([\w/]+\.md)?#([^)]+)\)", prose(page))
    assert [f"{file}#{name}" for file, name in links if name not in anchors(page.parent / (file or page.name))] == []


def test_the_marks_before_a_block():
    text = "<!-- not run: slow -->\n```sh\na\n```\n\n<!-- file: x/y.yaml -->\n```yaml\nb\n```\n"
    text += "- item\n  ```sh\n  c\n  ```\n"
    assert [(each.line, each.code, each.file) for each in blocks(text)] == [(8, "b\n", "x/y.yaml"), (12, "c\n", None)]


def test_the_commands_of_a_console_block():
    assert commands("$ a \\\n  b\none\n\ntwo\n$ c\n") == [("a \\\n  b", "one\n\ntwo\n"), ("c", "")]


@pytest.mark.parametrize(
    ("shown", "printed", "same"),
    [
        ("a\n  b\n", "a  \n  b\n\n", True),
        ("a\n", "a\nb\n", False),
        ("", "a\n", False),
        ("a.c\n", "abc\n", False),
        ("a ... d\n", "a b c d\n", True),
        ("a...d\n", "a\nd\n", False),
        ("a\n  ...\nd\n", "a\nb\nc\nd\n", True),
        ("...\nd\n", "a\nd\ne\n", False),
        ("matches; largest absolute error 0, relative 0", "matches; largest absolute error 1e-07, relative 0.1", True),
        ("matches; largest absolute error 0, relative 0", "MISMATCH; largest absolute error 0, relative 0", False),
    ],
)
def test_how_shown_output_is_compared(shown, printed, same):
    assert shows(shown, printed) == same


def test_the_readme_shows_a_whole_entry_of_the_table():
    (shown,) = [each.code for each in blocks((REPOSITORY / "README.md").read_text("utf-8")) if each.language == "yaml"]
    assert f"\n{textwrap.indent(shown, '  ')}\n" in (REPOSITORY / "schemas" / "founding.yaml").read_text("utf-8")
