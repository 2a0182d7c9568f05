"""Networks and normalizers in Java's object streams, and in the files of Weka, KNIME and RL4J."""

import gzip
import hashlib
import struct
import zipfile

import numpy as np
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning
from nd4j2onnx.readers.java_stream import MAGIC, read_stream
from tests.support import cases
from tests.support.zips import zipped

DENSE, GRAPH = cases.load("dl4j/sample_dense"), cases.load("dl4j/sample_graph")
OBJECTS = cases.load("wrapped/v091_dense")


def entries(case):
    with zipfile.ZipFile(case.model) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def text(words):
    return struct.pack(">H", len(words)) + words.encode()


def described(name, fields=b"\0\0"):
    """A serialisable class without a superclass."""
    return b"\x72" + text(name) + bytes(8) + b"\x02" + fields + b"\x78\x70"


def holder(name, value):
    return b"\x73" + described(name, b"\0\x01L" + text("held") + b"\x74" + text("Ljava/lang/Object;")) + value


def byte_array(content):
    return b"\x75" + described("[B") + struct.pack(">i", len(content)) + content


def renamed(content, old, new):
    assert text(old) in content
    return content.replace(text(old), text(new))


@pytest.fixture
def saved(tmp_path):
    def save(content, name="model"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return save


def test_an_object_graph_is_dated_as_its_json_would_be():
    assert nd4j2onnx.inspect(OBJECTS.model)["releases"] == ["0.9.0", "0.9.1"]
    with pytest.raises(ConversionError, match="object by object"):
        OBJECTS.convert(saved_by="1.0.0-M2.1")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("biasInit", "outputScale", "field 'outputScale', which is unknown"),
        ("org.deeplearning4j.nn.conf.layers.DenseLayer", "com.acme.DenseLayer", "com.acme.DenseLayer"),
        ("org.nd4j.linalg.activations.impl.ActivationTanH", "com.acme.ActivationTanH", "com.acme.ActivationTanH"),
        ("java.util.HashMap", "com.acme.Map", "inputPreProcessors .* not one of Java's own maps"),
        ("org.nd4j.linalg.api.ndarray.BaseNDArrayProxy", "org.nd4j.linalg.cpu.NDArray", "0.5.0 or later"),
    ],
)
def test_what_an_object_graph_does_not_explain_is_refused(saved, old, new, cause):
    with pytest.raises(ConversionError, match=cause):
        nd4j2onnx.convert(saved(renamed(OBJECTS.model.read_bytes(), old, new)))


def test_layers_that_hold_other_weights_than_the_network_are_refused(saved):
    content = bytearray(OBJECTS.model.read_bytes())
    content[content.index(text("FLOAT")) + 8] ^= 1
    with pytest.raises(ConversionError, match="other weights"):
        nd4j2onnx.convert(saved(content))


def configured_with(value):
    configuration = holder("org.deeplearning4j.nn.conf.MultiLayerConfiguration", value)
    network = holder("org.deeplearning4j.nn.multilayer.MultiLayerNetwork", configuration)
    return MAGIC + network.replace(text("held"), text("layerWiseConfigurations"), 1)


def reference(handle):
    return b"\x71" + struct.pack(">i", 0x7E0000 + handle)


def test_a_configuration_that_holds_itself_is_refused(saved):
    with pytest.raises(ConversionError, match="refers to itself"):
        nd4j2onnx.convert(saved(configured_with(reference(5))))


def test_a_configuration_that_shares_its_parts_without_end_is_refused(saved):
    # Each array holds the one inside it twice. The first has the handle 7, after its class.
    value = b"\x74" + text("x" * 60_000) + reference(47)
    for level in reversed(range(40)):
        java_class = reference(6) if level else described("[Ljava.lang.Object;")
        value = b"\x75" + java_class + b"\0\0\0\x02" + value + (reference(7 + level) if level else b"")
    with pytest.raises(ConversionError, match="larger than the limit"):
        nd4j2onnx.convert(saved(configured_with(value)))


@pytest.mark.parametrize("name", ["v091_dense", "dense", "weka_regression"])
def test_a_stream_that_is_cut_is_refused(saved, name):
    content = cases.load(f"wrapped/{name}").model.read_bytes()
    for length in range(5, len(content), len(content) // 25):
        with pytest.raises(ConversionError, match="ends early"):
            nd4j2onnx.convert(saved(content[:length], str(length)))


def test_a_stream_may_be_in_gzip(saved):
    OBJECTS.check(nd4j2onnx.convert(saved(gzip.compress(OBJECTS.model.read_bytes()))))


def test_a_network_in_an_applications_object_converts_with_a_warning(saved):
    path = saved(MAGIC + holder("com.acme.Bundle", byte_array(DENSE.model.read_bytes())))
    with pytest.warns(ConversionWarning, match="also holds com.acme.Bundle"):
        DENSE.check(nd4j2onnx.convert(path))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (MAGIC, "holds nothing, and no DL4J network"),
        (MAGIC + holder("com.acme.Forest", reference(2)), "holds com.acme.Forest, and no DL4J network"),
        (MAGIC + byte_array(DENSE.model.read_bytes()) * 2, "holds 2 networks"),
        (MAGIC + byte_array(zipped({"a": b""})), "has no configuration.json"),
        ((cases.ROOT / "wrapped/ranged/normalizer.ser").read_bytes(), "a normalizer, not a network"),
        (MAGIC + holder("weka.classifiers.functions.Dl4jMlpClassifier", b"\x70"), "no trained network"),
        (zipped({"layer0": b"{}", "isTrained": b"\0"}), "KNIME file holds no trained network"),
        (zipped({"configuration.json": b"{}", "dqn.bin": b"", "value.bin": b"1", "policy.bin": b"2"}), "policy.bin"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_without_one_network_is_refused(saved, content, cause):
    with pytest.raises(ConversionError, match=cause):
        nd4j2onnx.convert(saved(content))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("org.nd4j.linalg.dataset.api.preprocessor.MinMaxStrategy", "com.acme.Strategy", "com.acme.Strategy"),
        ("range", "clip", "field 'clip', which is unknown"),
        ("strategy", "featureRank", "before 0.7.2"),
    ],
)
def test_what_a_serialised_normalizer_does_not_explain_is_refused(saved, old, new, cause):
    case = cases.load("wrapped/ranged")
    with pytest.raises(ConversionError, match=cause):
        case.convert(normalizer=saved(renamed((case.folder / "normalizer.ser").read_bytes(), old, new)))


def test_two_normalizers_in_a_stream_need_a_choice(saved):
    case = cases.load("wrapped/ranged")
    further = b"\x79" + (case.folder / "normalizer.ser").read_bytes().removeprefix(MAGIC)
    path = saved(case.model.read_bytes() + further * 2)
    with pytest.raises(ConversionError, match="2 normalizers"):
        nd4j2onnx.convert(path)
    case.check(nd4j2onnx.convert(path, **case.options()))


@pytest.mark.filterwarnings("error::nd4j2onnx.errors.ConversionWarning")
def test_a_normalizer_in_preprocessor_bin_applies(saved):
    case = cases.load("wrapped/v072_embedded")
    members = entries(case)
    members["preprocessor.bin"] = members.pop("normalizer.bin")
    case.check(nd4j2onnx.convert(saved(zipped(members))))


KNIME = {"layer0": b"{}", "isTrained": b"\1", "label0": b"no", "label1": b"yes", "input_column0": b"a,b,DoubleCell"}
LOOSE = {"mln_config": entries(DENSE)["configuration.json"], "mln_params": entries(DENSE)["coefficients.bin"]}


@pytest.mark.filterwarnings("error::nd4j2onnx.errors.ConversionWarning")
@pytest.mark.parametrize(
    ("case", "members"),
    [
        (DENSE, KNIME | {"mln_model": DENSE.model.read_bytes()}),
        (GRAPH, KNIME | {"cg_model": GRAPH.model.read_bytes()}),
        (DENSE, KNIME | LOOSE | {"mln_updater": MAGIC}),
        (DENSE, {"configuration.json": b'{"gamma": 0.99}', "dqn.bin": DENSE.model.read_bytes()}),
    ],
    ids=["knime", "knime graph", "early knime", "rl4j"],
)
def test_the_network_in_another_tools_zip_converts(saved, case, members):
    case.check(nd4j2onnx.convert(saved(zipped(members))))


@pytest.mark.parametrize(("inner", "others"), [("mln_model", KNIME), ("dqn.bin", {"configuration.json": b"{}"})])
def test_the_checksum_of_an_unpacked_file_covers_its_inner_zip(tmp_path, inner, others):
    files = others | {inner: DENSE.model.read_bytes()}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    expected = hashlib.sha256(b"".join(files[name] for name in sorted(files))).hexdigest()
    assert expected in {each.value for each in nd4j2onnx.convert(tmp_path).metadata_props}
    assert nd4j2onnx.inspect(tmp_path)["sha256"] == expected


def test_what_an_inner_zip_holds_besides_is_named(saved):
    path = saved(zipped(KNIME | {"mln_model": zipped(entries(DENSE) | {"objects/means": b"1"})}))
    with pytest.warns(ConversionWarning, match="also holds mln_model/objects/means,"):
        nd4j2onnx.convert(path)


def test_the_columns_and_classes_of_knime_and_weka_are_named(saved):
    notes = nd4j2onnx.inspect(saved(zipped(KNIME | LOOSE)))["notes"]
    assert {"KNIME's input columns, in order: a,b.", "KNIME's labels, in order: no, yes."} <= set(notes)
    notes = nd4j2onnx.inspect(cases.load("wrapped/weka_standardized").model)["notes"]
    columns = "length, colour=red, colour=green, colour=blue, ripe=yes, constant, weight, day"
    assert {f"Weka's input columns, in order: {columns}.", "Weka's classes, in order: pear, apple, fig."} <= set(notes)


def test_without_the_normalizer_a_weka_model_is_its_bare_network(saved):
    case = cases.load("wrapped/weka_regression")
    (written,) = read_stream(case.model.read_bytes())[0].written.values()
    inputs = {"input": np.nan_to_num(case.inputs()["input"])}
    bare = cases.run(case.convert(normalizer=False), inputs)["output"]
    np.testing.assert_array_equal(bare, cases.run(nd4j2onnx.convert(saved(written[-1])), inputs)["output"])
    assert not np.allclose(bare[4:], case.expected()["output"][4:], atol=1)


WEKA = cases.load("wrapped/weka_standardized").model.read_bytes()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ((cases.ROOT / "streams/filtered.model").read_bytes(), "FilteredClassifier"),
        (renamed(WEKA, "weka.filters.unsupervised.attribute.Standardize", "com.acme.Standardize"), "Standardize"),
        (renamed(WEKA, "weka.dl4j.iterators.instance.DefaultInstanceIterator", "weka.TextIterator"), "TextIterator"),
    ],
    ids=["classifier", "filter", "iterator"],
)
def test_what_else_weka_does_around_a_network_is_refused(saved, content, cause):
    with pytest.raises(ConversionError, match=f"(?s){cause} works on the data outside.*--no-normalizer"):
        nd4j2onnx.convert(saved(content))
    assert cases.names(nd4j2onnx.convert(saved(content, "bare"), normalizer=False).graph.output) == ["output"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("v091_dense", "object by object"),
        ("weka_regression", "the Weka classifier"),
        ("ranged", "serialised normalizer"),
    ],
)
def test_what_dl4j_itself_cannot_be_handed_is_not_verified_against_it(tmp_path, name, cause):
    case = cases.load(f"wrapped/{name}")
    with pytest.raises(ConversionError, match=f"--classpath cannot .*{cause}"):
        nd4j2onnx.verify(case.model, classpath=tmp_path, **case.options())
