"""TensorFlow's ops, as the shared code for control flow and lists needs them."""

from nd4j2onnx.readers.dialect import Dialect


def _in_every_version(*names: str) -> frozenset[str]:
    return frozenset(f"tf.TensorArray{name}{version}" for name in names for version in ("", "V2", "V3"))


TENSORFLOW = Dialect(
    # A constant that a control input ties to a branch is read as ND4J's identity.
    identities=frozenset({"tf.Identity", "identity"}),
    list_creators=_in_every_version(""),
    list_writers=_in_every_version("Write", "Scatter", "Split", "Unpack"),
    merge_remedy="Freeze the graph with lower_control_flow=False.",
)
