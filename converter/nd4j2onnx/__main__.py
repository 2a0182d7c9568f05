"""The `nd4j2onnx` command."""

from nd4j2onnx.cli.main import main

if __name__ == "__main__":
    main()
