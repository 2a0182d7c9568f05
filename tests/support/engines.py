"""Runs many small models in one engine, with one child process for as long as the engine survives."""

import numpy as np

from nd4j2onnx.host.child import Child
from nd4j2onnx.proof.engines import run_saved
from nd4j2onnx.proof.trial import storable


def each_saved(engine, jobs):
    for job in jobs:
        yield list(run_saved(engine, **job))[-1]


def run_all(engine, models, folder):
    """`models` are pairs of a model and its feed. Gives each one's outputs, or why there are none."""
    jobs = []
    for at, (model, feed) in enumerate(models):
        inputs, outputs = ([each.name for each in side] for side in (model.graph.input, model.graph.output))
        files = {
            key: folder / f"{engine}{at}{end}"
            for key, end in (("path", ".onnx"), ("feed", "x.npz"), ("results", "y.npz"))
        }
        files["path"].write_bytes(model.SerializeToString())
        np.savez(files["feed"], *(storable(feed[name]) for name in inputs))
        jobs.append({"inputs": inputs, "outputs": outputs, **files})
    answers = []
    while len(answers) < len(jobs):
        with Child(each_saved, engine=engine, jobs=jobs[len(answers) :]) as child:
            outcome = child.outcome(300)
        answers += outcome.answers
        if outcome.status:
            answers.append(("died", outcome.ending()))
    return [
        _outputs(job) if stage == "ran" else f"{stage}: {why}" for job, (stage, why) in zip(jobs, answers, strict=False)
    ]


def _outputs(job):
    with np.load(job["results"]) as saved:
        return list(saved.values())
