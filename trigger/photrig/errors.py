"""Errors that the user can correct. The command line prints them and exits with status 2.

A message names each Python parameter in backticks, which the command line replaces by its option.
"""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Invalid input. The message names the parameter, its value and the correction."""


class MissingToolError(InputError):
    """A program or an optional package is absent. The message says what to install."""


class UnsupportedOperationError(InputError):
    """A back end, evaluator or estimator has no implementation of an operation of the graph."""


def format_unknown_name(kind: str, name: str, known: Iterable[str]) -> str:
    """Return a message such as: no column "mass"; the closest is "mass_mmdt".

    Args:
        kind: The kind of thing that was looked up, such as "column".
        name: The name that was not found.
        known: The names that exist.
    """
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    containing = [candidate for candidate in by_lower_case if name.lower() in candidate]
    matches = get_close_matches(
        name.lower(), containing or by_lower_case, n=3, cutoff=0 if containing else 0.6
    )
    listed = ", ".join(f'"{by_lower_case[key]}"' for key in matches or list(by_lower_case)[:12])
    if matches:
        return f'no {kind} "{name}"; the closest {"are" if matches[1:] else "is"} {listed}'
    return f'no {kind} "{name}"; there are {listed or "none"}{", ..." * (len(by_lower_case) > 12)}'
