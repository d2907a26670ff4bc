"""The decoder that gives each word of the register image its write enable.

One LUT per word reads the low address bits and an enable. If the address has more bits, that enable
is the word's page, which is decoded from the high bits and cfg_write.
"""

import math
from collections.abc import Collection

from photrig.backends.rtl.truth_tables import LUT_INPUTS

PAGE_ADDRESS_BITS = LUT_INPUTS - 1


def count_address_bits(word_count: int) -> int:
    """Return the width of cfg_address for a register image of `word_count` words."""
    return max(word_count - 1, 1).bit_length()


def list_pages(addresses: Collection[int], address_bits: int) -> list[int]:
    """Return the pages to decode for the words at `addresses`, which are `address_bits` wide."""
    if address_bits <= PAGE_ADDRESS_BITS:
        return []
    return sorted({address >> PAGE_ADDRESS_BITS for address in addresses})


def count_decoder_luts(addresses: Collection[int], address_bits: int) -> int:
    """Return the LUTs that decode the words at `addresses`, which are `address_bits` wide."""
    luts_per_page = math.ceil(address_bits / PAGE_ADDRESS_BITS) - 1
    return len(addresses) + luts_per_page * len(list_pages(addresses, address_bits))
