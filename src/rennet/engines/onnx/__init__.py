"""The model as ONNX graphs, written from its weights and run by ONNX Runtime."""
