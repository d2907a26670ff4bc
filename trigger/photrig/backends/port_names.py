"""Identifiers for a design's ports, and users' text in generated comments and Markdown."""

import json
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from photrig.backends.identifiers import is_reserved_word
from photrig.design.design import Design

_MAX_IDENTIFIER_LENGTH = 48


@dataclass(frozen=True)
class PortNames:
    """Identifiers that are valid in C++, Verilog and VHDL, in lower case, and all different.

    Attributes:
        inputs: "in_FEATURE" for each feature, such as "in_jet_pt_0" for "Jet.PT[0]".
        scores: "score" if there is one score, and otherwise "score_NAME" for each.
        accept_bits: "accept" if there is one working point, and otherwise "accept_NAME" for each.
    """

    inputs: tuple[str, ...]
    scores: tuple[str, ...]
    accept_bits: tuple[str, ...]

    @property
    def outputs(self) -> tuple[str, ...]:
        """The scores and then the accept bits, as in `describe_output_ports`."""
        return self.scores + self.accept_bits


def build_port_names(design: Design, reserved: Iterable[str] = ()) -> PortNames:
    """Return the identifiers of the ports of a design. One that is taken gets "_2", "_3", ...

    Args:
        design: The design.
        reserved: Other identifiers in the same scope, such as the name of the top level.
    """
    used_names = {name.lower() for name in reserved}

    def allocate_name(prefix: str, text: str) -> str:
        base = "_".join([prefix, *_split_ascii_words(text)])[:_MAX_IDENTIFIER_LENGTH].rstrip("_")
        candidates = (f"{base}_{number}" if number > 1 else base for number in count(1))
        name = next(c for c in candidates if c not in used_names and not is_reserved_word(c))
        used_names.add(name)
        return name

    def allocate_output_names(prefix: str, texts: list[str]) -> tuple[str, ...]:
        return tuple(allocate_name(prefix, text if len(texts) > 1 else "") for text in texts)

    return PortNames(
        tuple(allocate_name("in", feature) for feature in design.features),
        allocate_output_names("score", list(design.outputs)),
        allocate_output_names("accept", [point.name for point in design.working_points]),
    )


def _split_ascii_words(text: str) -> list[str]:
    """Return the words of `text` in lower case, without accents and with Greek letters by name."""
    letters = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).lower())
    letters = re.sub(
        r"[\u03b1-\u03c9]", lambda m: f" {unicodedata.name(m[0]).split()[-1]} ", letters
    )
    return re.findall(r"[a-z0-9]+", letters.lower())


def quote_for_comment(text: str) -> str:
    """Return `text` as a quoted ASCII line that cannot end or continue a comment."""
    return json.dumps(text).replace("*/", "*\\/").replace("/*", "/\\u002a")


def escape_markdown(text: str) -> str:
    """Return `text` on one line, escaped so that Markdown shows it literally, also in a table."""
    line = "".join(character if character.isprintable() else " " for character in text)
    line = re.sub(r"[\\`*\[\]|~$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])", r"\\\g<0>", line)
    return line.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
