"""Thrift structs without their schema, so that fields which we do not know are written back too."""

from typing import Any

from thrift.protocol.TCompactProtocol import TCompactProtocol
from thrift.Thrift import TType
from thrift.transport.TTransport import TMemoryBuffer

# Its keys are a field's number and type. A list is its items' type, and the items.
Struct = dict[tuple[int, int], Any]
_SCALARS = {
    getattr(TType, name.upper()): name for name in ("Bool", "Byte", "I16", "I32", "I64", "Double")
} | {TType.STRING: "Binary"}


def loads(data: bytes) -> Struct:
    struct: Struct = _read(TCompactProtocol(TMemoryBuffer(data), None), TType.STRUCT)
    return struct


def dumps(struct: Struct) -> bytes:
    buffer = TMemoryBuffer()
    _write(TCompactProtocol(buffer), TType.STRUCT, struct)
    return bytes(buffer.getvalue())


def _read(protocol: Any, kind: int) -> Any:
    if kind == TType.LIST:
        kind, size = protocol.readListBegin()
        items = [_read(protocol, kind) for _ in range(size)]
        protocol.readListEnd()
        return kind, items
    if kind != TType.STRUCT:
        return getattr(protocol, f"read{_SCALARS[kind]}")()
    struct = {}
    protocol.readStructBegin()
    for _, kind, number in iter(protocol.readFieldBegin, (None, TType.STOP, 0)):
        struct[number, kind] = _read(protocol, kind)
        protocol.readFieldEnd()
    protocol.readStructEnd()
    return struct


def _write(protocol: Any, kind: int, value: Any) -> None:
    if kind == TType.LIST:
        protocol.writeListBegin(value[0], len(value[1]))
        for item in value[1]:
            _write(protocol, value[0], item)
        protocol.writeListEnd()
    elif kind == TType.STRUCT:
        protocol.writeStructBegin(None)
        for number, kind in sorted(value):
            protocol.writeFieldBegin(None, kind, number)
            _write(protocol, kind, value[number, kind])
            protocol.writeFieldEnd()
        protocol.writeFieldStop()
        protocol.writeStructEnd()
    else:
        getattr(protocol, f"write{_SCALARS[kind]}")(value)
