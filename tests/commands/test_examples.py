"""`nd4j2onnx examples`. .ci/installed runs the manual on what it copies from an installed package."""

from tests.support.command import REPOSITORY, invoke


def contents(folder):
    files = (each for each in folder.rglob("*") if each.is_file() and each.suffix != ".pyc")
    return {each.relative_to(folder): each.read_bytes() for each in files}


def test_it_copies_every_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    invoke("examples")
    assert contents(tmp_path / "examples") == contents(REPOSITORY / "examples")
    assert [each.name for each in tmp_path.iterdir()] == ["examples"]


def test_it_replaces_nothing(tmp_path):
    (tmp_path / "spirals.zip").write_text("mine")
    assert "exists already" in invoke("examples", "-o", tmp_path, status=1).stderr
    assert list(contents(tmp_path).values()) == [b"mine"]


def test_a_folder_that_cannot_be_made(tmp_path):
    assert "cannot write the examples" in invoke("examples", "-o", tmp_path / "absent" / "new", status=1).stderr
