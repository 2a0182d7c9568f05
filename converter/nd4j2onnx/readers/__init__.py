"""Readers turn a model file into a graph of ND4J ops. They never emit ONNX."""
