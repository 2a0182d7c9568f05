"""Measures nd4j2onnx beside tf2onnx and DL4J. Run it as `python -m benchmarks FOLDER`."""
