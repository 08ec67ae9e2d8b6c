"""The few ONNX messages that our graphs need, as Protocol Buffers bytes.

The `onnx` package would write them, but importing it takes longer than all the rest of
`rennet translate`. The field numbers are those of onnx.proto; the tests run its validator.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

FLOAT, INT32, INT64 = 1, 6, 7  # element types
_OPSET, _IR_VERSION = 18, 9
INTEGER_PRODUCT, _ITS_DOMAIN = "MatMulIntegerToFloat", "com.microsoft"  # ONNX Runtime's own
_BYTE_KINDS = {"uint8": (2, "u1"), "int8": (3, "i1")}
_ATTRIBUTE_KINDS = {int: (3, 2), str: (4, 3), bytes: (6, 5)}  # the bytes are a graph

Shape = Sequence[int | str]
Field = int | str | bytes | Sequence["Field"]  # a sequence is a repeated field


def graph(name: str, nodes: Field, constants: Field, inputs: Field, outputs: Field) -> bytes:
    return _message({1: nodes, 2: name, 5: constants, 11: inputs, 12: outputs})


def model(main: bytes, operators: set[str]) -> bytes:
    opsets = [_message({2: _OPSET})]
    if INTEGER_PRODUCT in operators:
        opsets.append(_message({1: _ITS_DOMAIN, 2: 1}))
    return _message({1: _IR_VERSION, 7: main, 8: opsets})


def node(kind: str, inputs: Field, outputs: Field, attributes: Mapping[str, Field]) -> bytes:
    written = [_attribute(name, value) for name, value in attributes.items()]
    domain = _ITS_DOMAIN if kind == INTEGER_PRODUCT else ""
    return _message({1: inputs, 2: outputs, 4: kind, 5: written, 7: domain})


def tensor(name: str, array: NDArray[Any]) -> bytes:
    wide = (FLOAT, "<f4") if array.dtype.kind == "f" else (INT64, "<i8")
    kind, layout = _BYTE_KINDS.get(array.dtype.name, wide)
    return _message(
        {1: array.shape, 2: kind, 8: name, 9: array.astype(layout, copy=False).tobytes()}
    )


def value_info(name: str, kind: int, shape: Shape) -> bytes:
    axes = [_message({1 if isinstance(axis, int) else 2: axis}) for axis in shape]
    return _message({1: name, 2: _message({1: _message({1: kind, 2: _message({1: axes})})})})


def _attribute(name: str, value: Field) -> bytes:
    field, kind = _ATTRIBUTE_KINDS.get(type(value), (8, 7))  # else a list of integers
    return _message({1: name, field: value, 20: kind})


def _message(fields: Mapping[int, Field]) -> bytes:
    parts = []
    for number, field in fields.items():
        for value in [field] if isinstance(field, int | str | bytes) else field:
            if isinstance(value, int):
                parts += [_varint(number << 3), _varint(value % 2**64)]
            else:
                data = value.encode() if isinstance(value, str) else value
                assert isinstance(data, bytes)
                parts += [_varint(number << 3 | 2), _varint(len(data)), data]
    return b"".join(parts)


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
