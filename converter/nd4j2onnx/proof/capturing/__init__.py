"""`nd4j2onnx capture`: saves the graphs of a network's own SameDiff layers, by running the user's DL4J."""
