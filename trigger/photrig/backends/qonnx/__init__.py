"""The QONNX model of a design."""
