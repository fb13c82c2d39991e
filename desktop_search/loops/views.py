"""The types of the loops' arguments, and how to move eight bytes of one at once.

views.pxd gives the same names their C meaning.
"""

import struct
from typing import Any, TypeAlias

flag: TypeAlias = bool
i64: TypeAlias = int
u64: TypeAlias = int
Table: TypeAlias = bytes
Bytes: TypeAlias = "bytes | bytearray | memoryview[int]"
U8s: TypeAlias = "memoryview[int]"
U32s: TypeAlias = "memoryview[int]"
U64s: TypeAlias = "memoryview[int]"
F64s: TypeAlias = "memoryview[Any]"
ConstU32s: TypeAlias = "memoryview[int]"
ConstU64s: TypeAlias = "memoryview[int]"
ConstF64s: TypeAlias = "memoryview[Any]"


def eight_at(data: Bytes, at: i64) -> u64:
    value: u64 = struct.unpack_from("<Q", data, at)[0]
    return value


def put_eight(data: U8s, at: i64, value: u64) -> None:
    struct.pack_into("<Q", data, at, value)
