"""Reads protobuf messages by field number, for agents that publish no schema."""

from __future__ import annotations

from io import BytesIO

_LENGTH_PREFIXED = 2
_FIXED_SIZES = {1: 8, 5: 4}


class Protobuf:
    """The fields of one message, up to the first that makes no sense."""

    def __init__(self, data: bytes | None) -> None:
        self._numbers: dict[int, int] = {}
        self._bytes: dict[int, list[bytes]] = {}
        stream, size = BytesIO(data or b""), len(data or b"")
        while tag := _varint(stream):
            field, kind = divmod(tag, 8)
            if kind == 0:
                self._numbers[field] = _varint(stream)
            elif kind == _LENGTH_PREFIXED:
                self._bytes.setdefault(field, []).append(stream.read(min(_varint(stream), size)))
            elif kind in _FIXED_SIZES:
                stream.read(_FIXED_SIZES[kind])
            else:
                break

    def count(self, field: int) -> int:
        """A number; 0 if it is absent, or too large to be a count."""
        number = self._numbers.get(field, 0)
        return number if number < 2**32 else 0

    def repeated(self, field: int) -> list[bytes]:
        return self._bytes.get(field, [])

    def message(self, field: int) -> Protobuf:
        return Protobuf(b"".join(self.repeated(field)))

    def text(self, field: int) -> str:
        return b"".join(self.repeated(field)[-1:]).decode(errors="replace")


def _varint(stream: BytesIO) -> int:
    value = 0
    for shift in range(0, 70, 7):
        byte = int.from_bytes(stream.read(1))
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return value
