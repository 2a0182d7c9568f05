"""How each parser is called. Some of the inputs that a parser takes go on through the whole conversion."""

import contextlib
import functools
import importlib
import json
import pkgutil
import random
import re
import shutil
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import click
import onnx
from fuzzing import graph_mutations, seeds
from fuzzing.mutations import (
    after_first_line,
    any_of,
    fields,
    in_gzip,
    in_zip,
    java_stream,
    lines,
    nd4j_buffer,
    npy_header,
    numbers,
    tar_header,
    tokens,
    vector,
    zipped,
)

import nd4j2onnx
from nd4j2onnx import ConversionError, pipeline
from nd4j2onnx.api.summary import TensorInfo
from nd4j2onnx.cli.options import as_arguments, reading_options
from nd4j2onnx.emit.export import export
from nd4j2onnx.host import mapping
from nd4j2onnx.options import Options
from nd4j2onnx.proof.columns import read_columns, read_texts
from nd4j2onnx.proof.recordings import read_run, read_tensor
from nd4j2onnx.proof.samples import build_sample, examples
from nd4j2onnx.readers import java_stream as java
from nd4j2onnx.readers.detect import find_reader
from nd4j2onnx.readers.dl4j.arrays import read_array
from nd4j2onnx.readers.dl4j.files import read_any_normalizer
from nd4j2onnx.readers.dl4j.vectors import read_vector
from nd4j2onnx.readers.source import Source
from nd4j2onnx.readers.tensorflow import text as text_form
from nd4j2onnx.readers.tensorflow import wire
from nd4j2onnx.readers.tensorflow.saved.bundle import Bundle
from nd4j2onnx.readers.tensorflow.saved.files import ModelFiles
from nd4j2onnx.recipes.datavec import patterns, time_formats
from nd4j2onnx.recipes.files import RecipeFiles
from nd4j2onnx.recipes.labels import read_labels
from nd4j2onnx.rules.parse import parse_rule
from nd4j2onnx.table.table import builtin_table, load_table
from nd4j2onnx.target.conditions import parse_condition
from nd4j2onnx.target.files import load_target

# Only what is imported now is instrumented.
for module in pkgutil.walk_packages(nd4j2onnx.__path__, "nd4j2onnx."):
    if re.match(r"nd4j2onnx\.(readers|recipes|splicing|lowering|table|api\.saving)", module.name):
        importlib.import_module(module.name)

# The share of inputs that are converted and written, which takes many times as long as reading them.
CONVERTED = 0.2
_LARGE = mapping.LARGE_BYTES, wire.LARGE_BYTES, text_form.LARGE_BYTES
_ANY_WIDTH = b"""
node { name: "in" op: "Placeholder" attr { key: "dtype" value { type: DT_DOUBLE } }
       attr { key: "shape" value { shape { dim { size: -1 } dim { size: -1 } } } } }
node { name: "features" op: "Identity" input: "in" attr { key: "T" value { type: DT_DOUBLE } } }
"""


class Parser(NamedTuple):
    run: Callable[[bytes, Path], object]
    seeds: Callable[[], Iterable[bytes]]
    mutate: Callable[[bytes, random.Random], bytes]


def chance_of(data):
    """Every choice follows from the input, so that a finding can be replayed."""
    return random.Random(zlib.crc32(data))


def written(scratch, data, name="model"):
    # A new file each time, because the last one may still be mapped.
    (scratch / name).unlink(missing_ok=True)
    (scratch / name).write_bytes(data)
    return scratch / name


def case_of(data):
    name, _, content = data.partition(b"\n")
    if name not in _cases():
        raise ConversionError("it names no case")
    return seeds.ROOT / name.decode(), content


@functools.cache
def _cases():
    paths = (path for pattern in ("tests/*/*/*/model.zip", "examples/*/model.zip") for path in seeds.ROOT.glob(pattern))
    return {path.parent.relative_to(seeds.ROOT).as_posix().encode() for path in paths}


def read(path, scratch, chance, share=CONVERTED, **options):
    # The inputs are small, so the code for large weights is reached only if little counts as large.
    mapping.LARGE_BYTES, wire.LARGE_BYTES, text_form.LARGE_BYTES = chance.choice([_LARGE, _LARGE, (256, 12, 12)])
    if chance.random() < share:
        return convert(path, scratch, chance, **options)
    with Source(path) as source:
        return pipeline.read_graph(source, Options(**options), load_table(options.get("schemas")))


def convert(path, scratch, chance, **options):
    options |= chance.choice([{}, {}, {}, {"opset": 13}, {"opset": 21}, {"float32": True}, {"optimize": False}])
    shutil.rmtree(folder := scratch / "converted", ignore_errors=True)
    folder.mkdir()
    try:
        if chance.random() < 0.1:
            json.dumps(nd4j2onnx.inspect(path, **options))
        summary = nd4j2onnx.convert_file(path, folder / "model.onnx", check=False, **options)
    except ConversionError:
        assert not list(folder.iterdir()), "a refusal left a file"
        raise
    if (folder / "model.onnx").stat().st_size < 1 << 24:
        onnx.checker.check_model(folder / "model.onnx", full_check=True)
    if (inputs := [each.name for each in summary.inputs if "float" in each.dtype]) and chance.random() < 0.2:
        gradient = nd4j2onnx.convert(path, **options, gradient_of=summary.outputs[0].name, wrt=inputs[:1])
        onnx.checker.check_model(gradient, full_check=True)


def model(data, scratch):
    read(written(scratch, data), scratch, chance_of(data))


def archive(data, scratch):
    with Source(written(scratch, data)) as source:
        for name in source.members:
            source.read(name)
        find_reader(source)


def configuration(data, scratch):
    """The first attempt's refusal tells how many parameters the second must bring."""
    chance = chance_of(data)
    options = chance.choice([{}, {}, {}, {"state": True}, {"loss": True}, {"masks": ["input"]}])
    try:
        with Source(written(scratch, data)) as source:
            given = Options(params=written(scratch, vector(1), "params"), **options)
            problems = pipeline.read_graph(source, given, builtin_table()).problems
    except ConversionError as refusal:
        problems = [refusal]
    needed = re.search(r"needs (?:at least )?([\d,]{1,7}) parameters", " ".join(map(str, problems)))
    if needed and chance.random() < 2 * CONVERTED:
        contents = {"configuration.json": data, "coefficients.bin": vector(int(needed[1].replace(",", "")))}
        convert(written(scratch, zipped(contents)), scratch, chance, **options)


def array(data, _):
    with contextlib.suppress(ConversionError):
        read_array(memoryview(data)).copy()
    read_vector(memoryview(data))


def normalizer(data, scratch):
    read_any_normalizer(memoryview(data), "the normalizer", lambda change: True)
    if (chance := chance_of(data)).random() < CONVERTED:
        network = seeds.TESTS / "cases/dl4j/sample_normalized/model.zip"
        convert(network, scratch, chance, normalizer=written(scratch, data))


def stream(data, _):
    for value in java.read_stream(data):
        java.texts(value)
        java.pairs(value)


def saved_model(data, scratch):
    chance = chance_of(data)
    read(written(scratch, data), scratch, chance, **chance.choice([{}, {"state": True}, {"outputs": ["y"]}]))


def bundle(data, scratch):
    with Source(written(scratch, data)) as source:
        tensors = Bundle(ModelFiles(source), "v")
        for key in tensors._entries:
            with contextlib.suppress(ConversionError):
                shape = tensors.type_of(name := key.decode(errors="replace"))[1]
                tensors.tensor(name, tuple(slice(0, size) for size in shape))


def recipe(data, scratch):
    case, content = case_of(data)
    if not (folder := scratch / case.name).exists():
        shutil.copytree(case, folder)
    read(folder / "model.zip", scratch, chance_of(data), recipe=written(folder, content, "recipe.yaml"))


def _within_the_case(files, name, located=RecipeFiles._located):
    """A changed path must not lead to the machine's own files."""
    if re.search(r"^[/\\~]|\.\.", name):
        raise ConversionError("the path leaves the case")
    return located(files, name)


RecipeFiles._located = _within_the_case


def process(data, scratch):
    written(scratch, data, "transform")
    steps = written(scratch, b"{version: 1, before: [table: {transform: transform}]}", "recipe.yaml")
    read(written(scratch, _ANY_WIDTH), scratch, chance_of(data), recipe=steps)


def pattern(data, _):
    text = data.decode(errors="surrogateescape")
    with contextlib.suppress(ConversionError):
        time_formats.tokens_of(text)
    patterns.for_re2(text).encode()


def schema(data, scratch):
    table = load_table(written(scratch, data, "fuzzed.yaml"))
    for entry in (table[name] for name in table.latest):
        for example in examples(entry)[:1]:
            sample = build_sample(table, entry, example, Options(), order=int(zlib.crc32(data) % 4 == 0))
            export(pipeline.finish(sample.program, Options()), {})


def own_class(data, scratch):
    case, content = case_of(data)
    if not (folder := scratch / "fuzzed.yaml").exists():
        shutil.copytree(seeds.ROOT / "examples/custom_classes", folder)
    read(
        case / "model.zip", scratch, chance_of(data), 0.5, schemas=[folder, written(scratch, content, "my fuzzed.yaml")]
    )


def rule(data, _):
    text = data.decode(errors="replace")
    names = set(re.findall(r"\w+", text))
    with contextlib.suppress(ConversionError):
        parse_condition(text, names)
    parse_rule(text, names)


def target(data, scratch):
    load_target(path := written(scratch, data, "fuzzed.yaml"), 18)
    if (chance := chance_of(data)).random() < CONVERTED:
        convert(written(scratch, chance.choice(seeds.files("model.zip", 4000))), scratch, chance, target=path)


def capture(data, scratch):
    case, content = case_of(data)
    shutil.rmtree(folder := scratch / "layers", ignore_errors=True)
    folder.mkdir()
    with Source(written(scratch, content)) as source:
        for name in source.members:
            if re.fullmatch(r"\w[\w.]{,99}", name):
                written(folder, source.read(name), name)
    read(case / "model.zip", scratch, chance_of(data), layers=folder)


def recording(data, scratch):
    path = written(scratch, data)
    with contextlib.suppress(ConversionError):
        read_run(path)
    shape = chance_of(data).choice([None, (), (None,), (None, 2), (2, None, None), (None, 0)])
    read_tensor(path, TensorInfo("x", "float32", shape, None))


def columns(data, scratch):
    path, shape = written(scratch, data), chance_of(data).choice([None, (None, 2), (None, None), (None, None, None)])
    kinds = [("text", "string", (None,)), ("x", "float32", shape), ("n", "int64", (None,))]
    kinds += [("y", "float32", (None, 1)), ("kept", "bool", (None,))]
    tensors = [TensorInfo(*kind, None) for kind in kinds]
    with contextlib.suppress(ConversionError):
        read_texts(path, tensors[0])
    read_columns(path, tensors[:3], tensors[3:])


@click.command()
@reading_options
def _arguments(**given):
    return as_arguments(given)


def option(data, scratch):
    flag, _, value = data.partition(b"\n")
    if b"\0" in value or not any(seed.startswith(flag + b"\n") for seed in seeds.options()):
        return
    with contextlib.suppress(click.UsageError):
        given = _arguments.main([flag.decode(), value.decode(errors="surrogateescape")], standalone_mode=False)
        read(seeds.ROOT / "examples/spirals.zip", scratch, chance_of(data), 0.5, **given)


def document(examples):
    return any_of(*[fields(examples)] * 3, tokens)


_TEXT, _BINARY = any_of(tokens, tokens, lines), any_of(numbers, nd4j_buffer, nd4j_buffer)
_ARRAY = any_of(_BINARY, npy_header, tokens)
_STREAM, _CONFIGURATION = any_of(java_stream, java_stream, numbers), document(seeds.configurations)
_FLAT = any_of(*[graph_mutations.samediff] * 3, numbers)
_INDEX = any_of(*[graph_mutations.bundle_index] * 9)
_NETWORK = {"*.json": _CONFIGURATION, "mln_config": _CONFIGURATION, "preprocessor.bin": _STREAM, "*": _BINARY}
_SAVED = {
    "*.pb": any_of(*[functools.partial(graph_mutations.meta_graph, kind="SavedModel")] * 4),
    "*.meta": any_of(*[functools.partial(graph_mutations.meta_graph, kind="MetaGraph")] * 4),
    "*.index": _INDEX,
}
PARSERS = {
    "recipes": Parser(recipe, seeds.recipes, after_first_line(document(seeds.recipe_documents))),
    "datavec": Parser(process, seeds.processes, document(seeds.processes)),
    "targets": Parser(target, seeds.targets, document(seeds.targets)),
    "captures": Parser(
        capture, seeds.captures, after_first_line(in_zip({"*.json": document(seeds.manifests), "*": _FLAT}))
    ),
    "schemas": Parser(schema, seeds.schemas, any_of(fields(seeds.schemas), tokens, tokens)),
    "own-classes": Parser(own_class, seeds.own_classes, after_first_line(document(seeds.class_schemas))),
    "rules": Parser(rule, seeds.rules, _TEXT),
    "patterns": Parser(pattern, seeds.patterns, _TEXT),
    "labels": Parser(lambda data, _: read_labels(memoryview(data)), seeds.labels, _TEXT),
    "columns": Parser(columns, seeds.columns, _TEXT),
    "recordings": Parser(recording, seeds.recordings, in_zip({"*": _ARRAY}, _ARRAY)),
    "options": Parser(option, seeds.options, after_first_line(_TEXT)),
    "configurations": Parser(configuration, seeds.configurations, _CONFIGURATION),
    "streams": Parser(stream, seeds.streams, _STREAM),
    "wrapped": Parser(model, seeds.wrapped, in_zip(_NETWORK, _STREAM)),
    "normalizers": Parser(normalizer, seeds.normalizers, any_of(_BINARY, _BINARY, java_stream)),
    "samediff": Parser(model, seeds.samediff, in_zip({"*.json": _TEXT, "*": _FLAT}, _FLAT)),
    "networks": Parser(model, seeds.networks, in_zip(_NETWORK)),
    "arrays": Parser(array, seeds.arrays, _ARRAY),
    "archives": Parser(archive, seeds.archives, any_of(numbers, numbers, tar_header, in_gzip)),
    "word-vectors": Parser(model, seeds.word_vectors, in_zip({"*.bin": _BINARY, "*": _TEXT}, _TEXT)),
    "graphdef": Parser(model, lambda: seeds.files("model.pb", 10_000), any_of(*[graph_mutations.graphdef] * 2)),
    "textgraph": Parser(model, seeds.text_graphs, _TEXT),
    "savedmodel": Parser(saved_model, seeds.saved_models, in_zip(_SAVED)),
    "bundles": Parser(bundle, seeds.bundles, in_zip({"*.index": _INDEX})),
}
