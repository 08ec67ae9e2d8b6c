"""The start/step protocol, on ONNX Runtime and on PyTorch."""
