"""Lowers a graph of ND4J ops to ONNX through the table's rules, and differentiates it on the way."""
