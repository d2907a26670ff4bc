"""A loader for the kernel's object file on x86-64 Linux.

LLVM's own loader takes 25 ms to import, in which the kernel evaluates millions of events.
"""

import ctypes
import mmap
import struct
from typing import NamedTuple

_SECTION_TABLE = struct.Struct("<40xQ12xH")  # Its offset and length, in the file's header.
_SECTION = struct.Struct("<4xIQ8xQQII16x")
_SYMBOL = struct.Struct("<4xBxHQ8x")  # Binding and type, section, value.
_RELOCATION = struct.Struct("<QIIq")  # Offset, type, symbol, addend.
_SHT_SYMTAB, _SHT_RELA, _SHF_ALLOC, _GLOBAL_FUNCTION, _R_X86_64_PC32 = 2, 4, 2, 0x12, 2

_mappings: list[mmap.mmap] = []  # A mapping is unmapped when it is deleted.


class _Section(NamedTuple):
    type: int
    flags: int
    offset: int
    size: int
    link: int
    info: int


def load_elf_function(code: bytes) -> int | None:
    """Map the object file `code` as executable memory, and return its one function's address.

    Each section stays at its file offset, which has the section's alignment. Returns None if the
    file needs more than relative references between its sections, or the system forbids executable
    memory.
    """
    start, count = _SECTION_TABLE.unpack_from(code)
    headers = _SECTION.iter_unpack(code[start : start + count * _SECTION.size])
    sections = [_Section(*header) for header in headers]

    def read_entries(section: _Section, entry: struct.Struct) -> list[tuple[int, ...]]:
        return list(entry.iter_unpack(code[section.offset : section.offset + section.size]))

    (symbols,) = (read_entries(s, _SYMBOL) for s in sections if s.type == _SHT_SYMTAB)
    memory = mmap.mmap(-1, len(code), flags=mmap.MAP_PRIVATE)
    memory.write(code)
    for section in sections:
        if section.type == _SHT_RELA and sections[section.info].flags & _SHF_ALLOC:
            for offset, kind, symbol, addend in read_entries(section, _RELOCATION):
                _, section_index, value = symbols[symbol]
                if kind != _R_X86_64_PC32 or not 0 < section_index < count:
                    return None
                position = sections[section.info].offset + offset
                target = sections[section_index].offset + value + addend
                struct.pack_into("<i", memory, position, target - position)
    address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    protection = mmap.PROT_READ | mmap.PROT_EXEC
    if ctypes.CDLL(None).mprotect(ctypes.c_void_p(address), ctypes.c_size_t(len(code)), protection):
        return None
    _mappings.append(memory)
    (entry,) = (
        sections[s].offset + value for kind, s, value in symbols if kind == _GLOBAL_FUNCTION
    )
    return address + entry
