"""Records SavedModels and checkpoints: each is saved, loaded again by TensorFlow, and run."""

from __future__ import annotations

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

v1 = tf.compat.v1
Feed = dict[str, np.ndarray]
CASES: dict[str, Callable[[Path], None]] = {}


def module(*feeds: Feed, state: bool = False, slice_bytes: int | None = None) -> Callable:
    """The function gives a tf.Module, whose `call` is the signature. With `state`, one run follows on the other."""

    def register(build: Callable[[Path], tf.Module]) -> None:
        def record(folder: Path) -> None:
            model, path = build(_scratch(folder)), str(folder / "model.savedmodel")
            specs = {key: tf.TensorSpec([None] * x.ndim, tf.constant(x).dtype, key) for key, x in feeds[0].items()}
            policy = slice_bytes and tf.train.experimental.MaxShardSizePolicy(slice_bytes)
            options = tf.saved_model.SaveOptions(experimental_sharding_callback=policy)
            tf.saved_model.save(model, path, tf.function(model.call).get_concrete_function(**specs), options)
            loaded = tf.saved_model.load(path)
            signature = loaded.signatures["serving_default"]
            written = sorted(loaded.written, key=lambda each: each.name) if state else []
            runs = []
            for feed in feeds:
                before = {each.name[:-2]: each.numpy() for each in written}
                results = {key: y.numpy() for key, y in sorted(signature(**feed).items())}
                runs.append((feed | before, results | {f"{each.name[:-2]}_next": each.numpy() for each in written}))
            _write(folder, runs, {"state": True} if state else {})

        CASES[build.__name__] = record

    return register


def session(*feeds: Feed, form: str = "savedmodel", state: tuple[str, ...] = ()) -> Callable:
    """The function builds a graph of TensorFlow 1, with a placeholder for each key and the output `y`.

    It may return its saver. The forms are savedmodel, checkpoint, module (no saver, as in TensorFlow Hub) and pb.
    """

    def register(build: Callable[[Path], v1.train.Saver | None]) -> None:
        def record(folder: Path) -> None:
            v1.disable_control_flow_v2()
            with v1.Session(graph=tf.Graph()) as running:
                v1.set_random_seed(0)
                saver = build(_scratch(folder))
                tables = v1.tables_initializer()
                running.run(v1.global_variables_initializer())
                _save(running, folder / f"model.{form}", saver, tables, list(feeds[0]))
                running.run(tables)
                runs = []
                for feed in feeds:
                    before = running.run({name: f"{name}:0" for name in state})
                    y = running.run("y:0", {f"{key}:0": x for key, x in feed.items()})
                    runs.append((feed | before, {"y": y} | running.run({f"{n}_next": f"{n}:0" for n in state})))
            v1.enable_control_flow_v2()
            _write(folder, runs, {"state": True} if state else {})

        CASES[build.__name__] = record

    return register


def _save(running: v1.Session, path: Path, saver: v1.train.Saver | None, tables: tf.Operation, keys: list[str]) -> None:
    if path.suffix == ".pb":
        path.write_bytes(running.graph_def.SerializeToString(deterministic=True))
    elif path.suffix == ".checkpoint":
        (saver or v1.train.Saver(save_relative_paths=True)).save(running, str(path / "model.ckpt"), global_step=7)
    else:
        tensor = running.graph.get_tensor_by_name
        signature = v1.saved_model.predict_signature_def(
            {key: tensor(f"{key}:0") for key in keys}, {"y": tensor("y:0")}
        )
        builder = v1.saved_model.Builder(str(path))
        builder.add_meta_graph_and_variables(
            running,
            [] if path.suffix == ".module" else ["serve"],
            {"default" if path.suffix == ".module" else "serving_default": signature},
            assets_collection=v1.get_collection(v1.GraphKeys.ASSET_FILEPATHS),
            main_op=tables,
            saver=saver,
        )
        if path.suffix == ".module":
            builder._saved_model.meta_graphs[0].ClearField("saver_def")
        builder.save()


def _scratch(folder: Path) -> Path:
    """For a recipe's assets. The path is relative, because TensorFlow keeps it in the graph."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    Path(".cache/assets").mkdir(parents=True, exist_ok=True)
    return Path(".cache/assets")


def _write(folder: Path, runs: list[tuple[Feed, Feed]], options: dict[str, Any]) -> None:
    for number, (inputs, outputs) in enumerate(runs):
        arrays = {f"in:{key}": x for key, x in inputs.items()} | {f"out:{key}": y for key, y in outputs.items()}
        np.savez_compressed(folder / f"run{number}.npz", **{key: _storable(x) for key, x in arrays.items()})
    facts = {"producer": f"tensorflow {tf.__version__}", "rtol": 1e-4, "atol": 1e-5, "options": options}
    facts |= {"inputs": list(runs[0][0]), "outputs": list(runs[0][1])}
    (folder / "case.json").write_text(json.dumps(facts) + "\n")
    for each in folder.rglob("fingerprint.pb"):
        each.unlink()


def _storable(array: np.ndarray) -> np.ndarray:
    array = np.asarray(array)
    return np.char.decode(array.astype(bytes), "utf-8") if array.dtype == object else array
