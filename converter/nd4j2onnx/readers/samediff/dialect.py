"""SameDiff's ops, as the shared code for control flow and lists needs them."""

from nd4j2onnx.readers.dialect import Dialect

SAMEDIFF = Dialect(
    identities=frozenset({"identity"}),
    list_creators=frozenset({"create_list"}),
    list_writers=frozenset({"tensorarraywritev3", "scatter_list", "split_list"}),
    merge_remedy="Create a branch's constants before ifCond: ND4J returns one made inside, whatever the condition.",
)
