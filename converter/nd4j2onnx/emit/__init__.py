"""ONNX graphs: how they are built, typed and written. Nothing here knows of ND4J."""
