"""The public functions. They import the converter on first use, so that importing the package stays quick."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, Literal

from nd4j2onnx.api.summary import Summary
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.options import FilePath, InputShapes, Options

if TYPE_CHECKING:
    import onnx

    from nd4j2onnx.proof.report import Verification


def convert(
    source: FilePath,
    outputs: Sequence[str] | None = None,
    input_shapes: InputShapes | None = None,
    opset: int | None = None,
    optimize: bool = True,
    params: FilePath | None = None,
    normalizer: FilePath | Literal[False] | None = None,
    saved_by: str | None = None,
    masks: Sequence[str] | None = None,
    gradient_of: str | None = None,
    wrt: Sequence[str] | None = None,
    *,
    run_by: str | None = None,
    state: bool = False,
    float32: bool = False,
    dropout: Literal["keep", "mean"] | None = None,
    loss: bool = False,
    wrt_parameters: bool = False,
    feed_gradient: bool = False,
    parameters_as_inputs: bool = False,
    schemas: FilePath | Sequence[FilePath] | None = None,
    recipe: FilePath | None = None,
    layers: FilePath | None = None,
    signature: str | None = None,
    cut_at: Sequence[str] | None = None,
    constants: Mapping[str, Any] | None = None,
    rename: Mapping[str, str] | None = None,
    layout: Mapping[str, str] | None = None,
    target: FilePath = "onnxruntime",
) -> onnx.ModelProto:
    """Convert a model to ONNX. Raises ConversionError, and warns with ConversionWarning.

    A ModelProto cannot hold more than 2 GB; `convert_file` writes larger models.

    Args:
        source: the model's file; its format is told from the content.
        outputs: the names of the values or layers to keep, in this order.
        input_shapes: shapes by input name, where None or a string is a dynamic axis.
        opset: the ONNX opset to write. None takes 18, or the lowest above it that the model needs.
        optimize: whether to apply the optimiser's rewrites.
        params: the parameter file, where `source` is a loose DL4J configuration: binary, text or .npy.
        normalizer: a separate normalizer file. None takes the embedded one and False takes none.
        saved_by: the release that wrote the file, such as "1.0.0-beta7", where the file cannot tell.
        masks: the inputs that each get a further input NAME_mask.
        gradient_of: the name of the value to differentiate; it is summed if it is not a scalar.
        wrt: names of inputs or parameters. Each adds an output NAME-grad.
        run_by: the later DL4J release that your application runs the network with; the model gives its values.
        state: give recurrent layers inputs and outputs for their state.
        float32: convert a half or double model to float.
        dropout: "keep" SameDiff's dropout random, or replace it by its "mean".
        loss: give a DL4J network label inputs and the value `loss`, its unregularised score.
        wrt_parameters: add every trainable parameter to `wrt`.
        feed_gradient: take the gradient of `gradient_of` as an input, NAME-grad, instead of summing it.
        parameters_as_inputs: make the trainable parameters inputs, so that a loop can update them.
        schemas: folders of schema files that add or replace ops.
        recipe: a recipe file, with the steps before and after the network.
        layers: a folder that `capture` wrote, with the graphs of the network's own SameDiff layers.
        signature: the key of the SavedModel's signature to convert.
        cut_at: the names of inner values that become the inputs.
        constants: values by name, as `--set` gives them. Each replaces an input or an inner value.
        rename: new names for inputs and outputs, by their old ones.
        layout: the order of axes, such as "NCHW", that an input or an output has in the result.
        target: the engine that will run the result: "onnxruntime", "openvino", "opencv", "tract" or a target file.
    """
    from nd4j2onnx import pipeline

    options = Options(
        outputs=outputs,
        input_shapes=input_shapes,
        opset=opset,
        optimize=optimize,
        params=params,
        normalizer=normalizer,
        saved_by=saved_by,
        masks=masks,
        gradient_of=gradient_of,
        wrt=wrt,
        run_by=run_by,
        state=state,
        float32=float32,
        dropout=dropout,
        loss=loss,
        wrt_parameters=wrt_parameters,
        feed_gradient=feed_gradient,
        parameters_as_inputs=parameters_as_inputs,
        schemas=schemas,
        recipe=recipe,
        layers=layers,
        signature=signature,
        cut_at=cut_at,
        constants=constants,
        rename=rename,
        layout=layout,
        target=target,
    )
    return pipeline.whole_model(source, options)


def convert_file(source: FilePath, destination: FilePath, *, check: bool = True, **options: Any) -> Summary:
    """Convert a model into a file, as the command line does. `options` are the arguments of `convert`.

    The weights are streamed, and go to DESTINATION.data above 2 GB. With `check`, the result must pass ONNX's checker
    and load in onnxruntime, and is run on sample inputs. On any failure an earlier file stays as it was.
    """
    from nd4j2onnx.host.child import spare_process

    settings = Options(**options)
    with spare_process("onnxruntime", "numpy.random") if check else nullcontext():
        from nd4j2onnx.api.saving import save

        return save(source, destination, settings, check=check)


def convert_files(
    sources: Sequence[FilePath], folder: FilePath, *, check: bool = True, jobs: int | None = None, **options: Any
) -> list[Summary | ConversionError]:
    """Convert models into a folder, `jobs` at a time. A model that is refused has its error in place of a summary."""
    from nd4j2onnx.api.batch import convert_all

    return convert_all(list(sources), folder, Options(**options), check=check, jobs=jobs)


def inspect(
    source: FilePath, *, weights: FilePath | None = None, starter_recipe: FilePath | None = None, **options: Any
) -> dict[str, Any]:
    """What a model holds and what would block its conversion, as `inspect --format json` prints it.

    `weights` is an .npz to write the named weights to, and `starter_recipe` a new file to write a first
    recipe to. `options` are the arguments of `convert`.
    """
    from nd4j2onnx.api import inspection

    return inspection.inspect(source, Options(**options), weights, starter_recipe)


def capture(
    source: FilePath,
    folder: FilePath,
    *,
    classpath: FilePath,
    input_shapes: InputShapes | None = None,
    params: FilePath | None = None,
    schemas: FilePath | Sequence[FilePath] | None = None,
) -> dict[str, dict[str, Any]]:
    """Save the graphs of a DL4J network's own SameDiff layers into a folder, which `convert` takes as `layers`.

    This starts Java and runs the classes on the classpath that the model names. Each graph is compared with DL4J.
    Returns each layer's `class`, `file` and `input_shapes`, by its name or its index.

    Args:
        source: the network's file.
        folder: where to write. An earlier capture there is replaced.
        classpath: the user's own DL4J and classes: jars, or folders of them.
        input_shapes: the network's input shapes, where the file does not tell them or the code reads them.
        params: the parameter file, where `source` is a loose configuration.
        schemas: folders of schema files. A class that they describe is not captured.
    """
    from nd4j2onnx.proof.capturing.capture import CaptureRequest, capture_all

    options = Options(input_shapes=input_shapes, params=params, schemas=schemas)
    return capture_all([CaptureRequest(source, folder, options)], classpath)[0]


def verify(
    source: FilePath,
    *,
    data: FilePath | None = None,
    inputs: FilePath | Mapping[str, FilePath] | None = None,
    expected: FilePath | Mapping[str, FilePath] | None = None,
    classpath: FilePath | None = None,
    onnx: FilePath | None = None,
    save: FilePath | None = None,
    seed: int = 0,
    rtol: float | None = None,
    atol: float | None = None,
    **options: Any,
) -> Verification:
    """Compare the converted model's values with the original's. The result is true if they match.

    Args:
        source: the model's file.
        data: an .npz of a recorded run, keyed in:NAME and out:NAME, or a CSV file whose header has those names.
        inputs: a .npy, ND4J array or CSV file for the only input, or such files by name. A table's columns
            come in one CSV file with a header, and texts in a file of lines.
        expected: the same for outputs.
        classpath: the user's own DL4J or ND4J, which then computes the expected outputs.
        onnx: a file to check instead of a fresh conversion.
        save: an .npz to save the run to, for later use as `data`.
        seed: for the random inputs that `classpath` uses when it is given none.
        rtol: the relative tolerance; by default it depends on the dtype.
        atol: the absolute tolerance, likewise.
        options: the arguments of `convert`.
    """
    from nd4j2onnx.proof import verification

    question = verification.Question(
        source=source,
        options=Options(**options),
        data=data,
        inputs=inputs,
        expected=expected,
        classpath=classpath,
        onnx=onnx,
        save=save,
        seed=seed,
        rtol=rtol,
        atol=atol,
    )
    return verification.verify(question)


def copy_examples(folder: FilePath = "examples") -> None:
    """Copy the manual's example models to a folder, which must not exist yet."""
    from nd4j2onnx.api import examples

    examples.copy(folder)
