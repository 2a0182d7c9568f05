"""Passes from one ONNX graph to another."""
