"""Converted models where users take them. `python tools/runtimes.py` gets the runtimes that these tests need."""

import json
import os
import shutil
import subprocess

import numpy as np
import onnx
import pytest

import nd4j2onnx
from tests.support import cases
from tests.support.command import REPOSITORY
from tests.support.pages import blocks
from tests.support.recipes import EXAMPLES, SYSTEMS
from tools import runtimes

NETWORKS = [cases.load(f"dl4j/train_{kind}") for kind in ("mlp", "cnn", "lstm")]

# Each program reads jobs.json, or has the jobs in its text, and prints one output a line as nested lists.
OLD = """
import json, numpy, onnxruntime
assert onnxruntime.__version__ == "%s"
for job in json.load(open("jobs.json")):
    session = onnxruntime.InferenceSession(job["model"])
    print(session.run(["output"], {"input": numpy.array(job["x"], "float32")})[0].tolist())
"""
WEB = """
const fs = require("fs"), ort = require("onnxruntime-web");
ort.env.wasm.numThreads = 1;
const nested = (values, [size, ...rest]) => !rest.length ? values : Array.from({length: size},
    (_, i) => nested(values.slice(i * values.length / size, (i + 1) * values.length / size), rest));
(async () => {
    for (const job of JSON.parse(fs.readFileSync("jobs.json"))) {
        const session = await ort.InferenceSession.create(fs.readFileSync(job.model), {executionProviders: ["wasm"]});
        const {output} = await session.run({input: new ort.Tensor("float32", job.x.flat(Infinity), job.shape)});
        console.log(JSON.stringify(nested(Array.from(output.data), output.dims)));
    }
})();
"""
# The whole batch of each system, and then its first example through the manual's functions.
WEB_SYSTEMS = """
const fs = require("fs"), ort = require("onnxruntime-web"), answers = require("./answers.js");
ort.env.wasm.numThreads = 1;
(async () => {
    for (const job of JSON.parse(fs.readFileSync("systems.json"))) {
        const session = await ort.InferenceSession.create(fs.readFileSync(job.model), {executionProviders: ["wasm"]});
        const inputs = Object.entries(job.inputs).map(([name, tensor]) => [name, new ort.Tensor(...tensor)]);
        const {output, label} = await session.run(Object.fromEntries(inputs));
        const first = await answers[job.function](session, ...job.arguments);
        console.log(JSON.stringify([Array.from(output.data), label.data, first]));
    }
})();
"""
JAVA = """
import java.awt.image.BufferedImage;
import java.util.*;

public class Main {
    static void show(Object array) {
        System.out.println(array instanceof float[]
                ? Arrays.toString((float[]) array) : Arrays.deepToString((Object[]) array));
    }

    static BufferedImage image(int width, int height, int... pixels) {
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, width, height, pixels, 0, width);
        return image;
    }

    public static void main(String[] args) throws Exception {
        %s
    }
}
"""


def runtime(name, program=None):
    if not runtimes.folder_of(name).is_dir() or (program and not shutil.which(program)):
        pytest.skip(f"needs `python tools/runtimes.py {name}`")
    return runtimes.folder_of(name)


def fixed(case):
    return case.convert(input_shapes={"input": case.inputs()["input"].shape})


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    """A folder, and in it each network with dynamic axes on both of its runs, and with fixed axes on the first."""
    folder, listed = tmp_path_factory.mktemp("runtimes"), []
    for case in NETWORKS:
        for kind, model, runs in (("dynamic", case.convert(), case.runs), ("fixed", fixed(case), ["run0"])):
            name = f"{case.folder.name}-{kind}.onnx"
            onnx.save(model, folder / name)
            listed += [(name, case.inputs(run)["input"], case.expected(run)["output"]) for run in runs]
    described = [{"model": name, "x": x.tolist(), "shape": x.shape} for name, x, _ in listed]
    (folder / "jobs.json").write_text(json.dumps(described))
    return folder, listed


def printed(command, folder, **environment):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, env=os.environ | environment)
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()


def assert_prints(command, folder, expected, **environment):
    for line, values in zip(printed(command, folder, **environment), expected, strict=True):
        NETWORKS[0].assert_close(np.array(json.loads(line), np.float32), values)


def files_of(*pages):
    texts = ((REPOSITORY / "docs" / page).read_text("utf-8") for page in pages)
    return {each.file: each.code for text in texts for each in blocks(text) if each.file}


def assert_java_prints(statements, folder, expected):
    assert_prints(compiled(statements, folder), folder, expected)


def compiled(statements, folder):
    """The command that runs the statements, which use the classes of the manual."""
    classpath = os.pathsep.join([str(runtime("java", "javac") / "*"), "."])
    sources = {name: code for name, code in files_of("migrating.md", "recipes.md").items() if name.endswith(".java")}
    sources["Main.java"] = JAVA % "\n".join(statements)
    for name, code in sources.items():
        (folder / name).write_text(code, "utf-8")
    subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-cp", classpath, *sources], cwd=folder, check=True)
    return ["java", "-cp", classpath, "Main"]


def literal(array):
    def braces(part):
        return "{" + ", ".join(map(braces, part)) + "}" if part.ndim else f"{float(part)!r}f"

    return f"new float{'[]' * array.ndim} {braces(array)}"


@pytest.mark.parametrize("case", NETWORKS, ids=lambda case: case.name)
def test_a_stated_shape_leaves_no_dynamic_axis(case):
    graph = fixed(case).graph
    shapes = [[dim.dim_value for dim in each.type.tensor_type.shape.dim] for each in (*graph.input, *graph.output)]
    assert shapes == [list(case.inputs()["input"].shape), list(case.expected()["output"].shape)]
    assert "Shape" not in [node.op_type for node in graph.node]


def test_an_old_onnxruntime(jobs):
    folder, listed = jobs
    python = runtime("old") / ("Scripts" if os.name == "nt" else "bin") / "python"
    assert_prints([python, "-I", "-c", OLD % runtimes.VERSIONS["old"]], folder, [y for *_, y in listed])


def test_onnxruntime_web(jobs):
    folder, listed = jobs
    modules = runtime("web", "node") / "node_modules"
    assert_prints(["node", "-e", WEB], folder, [y for *_, y in listed], NODE_PATH=str(modules))


def test_onnxruntime_for_java(jobs):
    folder, listed = jobs
    statements = [
        f'show(new Model("{name}").run(Map.of("input", {literal(x)})).get("output"));' for name, x, _ in listed
    ]
    assert_java_prints(statements, folder, [y for *_, y in listed])


def test_the_migration_pages_classes_give_dl4js_values(tmp_path):
    names = ("sample_normalized", "scaled_images", "sample_masked", "step_two_lstms")
    rows, images, masked, stepped = (cases.load(f"dl4j/{name}") for name in names)
    for name, case in {"rows": rows, "images": images, "masked": masked}.items():
        onnx.save(case.convert(), tmp_path / name)
    onnx.save(stepped.convert(state=True), tmp_path / "stepped")
    blue, green, red = images.inputs()["input"][0].astype(int)
    pixels = ", ".join(map(str, [*red.shape[::-1], *(red << 16 | green << 8 | blue).flat]))
    x, mask = masked.inputs()["input"], masked.inputs()["input_mask"]
    assert not mask.all()
    sequences = ", ".join(literal(example.T[: int(length)]) for example, length in zip(x, mask.sum(1), strict=True))
    steps = [stepped.inputs(f"step{number}")["input"] for number in range(3)]
    statements = [
        f'try (Model model = new Model("rows")) {{ show(model.output({literal(rows.inputs()["input"])})); }}',
        f'show(Images.classify(new Model("images"), image({pixels})));',
        f'show(Sequences.classify(new Model("masked"), List.of({sequences})));',
        f'Stepper stepper = new Stepper(new Model("stepped"), {len(steps[0])});',
        *(f"show(stepper.step({literal(step)}));" for step in steps),
    ]
    expected = [rows.expected()["output"], images.expected()["output"][0], masked.expected()["output"]]
    expected += [stepped.expected(f"step{number}")["output"] for number in range(3)]
    assert_java_prints(statements, tmp_path, expected)


@pytest.fixture(scope="module")
def systems(tmp_path_factory):
    """A folder with the bundled systems as ONNX, and the recorded run of each."""
    folder = tmp_path_factory.mktemp("systems")
    for name in SYSTEMS:
        example = EXAMPLES / name
        nd4j2onnx.convert_file(example / "model.zip", folder / name, recipe=example / "recipe.yaml", check=False)
    return folder, {name: dict(np.load(EXAMPLES / name / "run.npz")) for name in SYSTEMS}


def test_the_bundled_systems_in_onnxruntime_web(systems):
    folder, runs = systems
    modules, (height, width, _) = runtime("web", "node") / "node_modules", runs["image"]["in:image"][0].shape
    rgba = np.pad(runs["image"]["in:image"][0], [(0, 0), (0, 0), (0, 1)], constant_values=255)
    calls = {
        "table": ("ofOrder", [runs["table"][f"in:{name}"][0].item() for name in ("amount", "country", "placed")]),
        "text": ("ofText", [runs["text"]["in:text"][0].item()]),
        "image": ("ofImage", [{"height": height, "width": width, "data": rgba.ravel().tolist()}]),
    }
    jobs = []
    for name, (function, arguments) in calls.items():
        given = {key.removeprefix("in:"): x for key, x in runs[name].items() if key.startswith("in:")}
        inputs = {
            k: ["string" if x.dtype.kind == "U" else x.dtype.name, x.ravel().tolist(), x.shape]
            for k, x in given.items()
        }
        jobs.append({"model": name, "inputs": inputs, "function": function, "arguments": arguments})
    (folder / "systems.json").write_text(json.dumps(jobs))
    (folder / "answers.js").write_text(files_of("recipes.md")["answers.js"], "utf-8")
    for name, line in zip(calls, printed(["node", "-e", WEB_SYSTEMS], folder, NODE_PATH=str(modules)), strict=True):
        output, labels, first = json.loads(line)
        NETWORKS[0].assert_close(np.array(output, np.float32), runs[name]["out:output"].ravel())
        assert [*labels, first] == [*runs[name]["out:label"], runs[name]["out:label"][0]]


def test_the_bundled_systems_in_onnxruntime_for_java(systems):
    folder, runs = systems
    orders = zip(*(runs["table"][f"in:{name}"].tolist() for name in ("amount", "country", "placed")), strict=True)
    picture = json.dumps(str(EXAMPLES / "image" / "sign.png"))
    calls = [f"ofOrder(table, {json.dumps(order)[1:-1]})" for order in orders]
    calls += [f"ofText(text, {json.dumps(text)})" for text in runs["text"]["in:text"].tolist()]
    calls.append(f"ofImage(image, javax.imageio.ImageIO.read(new java.io.File({picture})))")
    statements = [f'Model {name} = new Model("{name}");' for name in SYSTEMS]
    statements += [f"System.out.println(Answers.{call});" for call in calls]
    expected = [*runs["table"]["out:label"], *runs["text"]["out:label"], runs["image"]["out:label"][0]]
    assert printed(compiled(statements, folder), folder) == expected
