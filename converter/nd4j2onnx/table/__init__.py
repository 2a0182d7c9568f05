"""The op table. Nothing here imports numpy or onnx, so that queries stay fast."""
