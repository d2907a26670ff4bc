"""Initialisation of Pythia 8 for proton-proton collisions at 13 TeV."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from photrig.extras import import_optional

fastjet = import_optional("fastjet", "generate")
pythia8mc: Any = import_optional("pythia8mc", "generate")
vector = import_optional("vector", "generate")

NEUTRINO_PDG_IDS = (12, 14, 16)
HADRONIC_DECAY_SETTINGS = (
    *("23:onMode = off", "23:onIfAny = 1 2 3 4 5"),
    *("24:onMode = off", "24:onIfAny = 1 2 3 4 5"),
)

_COMMON_SETTINGS = (
    "Print:quiet = on",
    "Print:errors = off",
    "Beams:eCM = 13000",
    "PartonLevel:MPI = off",
    "Check:event = off",
    "Random:setSeed = on",
)
_MAX_SEED = 900_000_000


def start_pythia(settings: Iterable[str], rng: np.random.Generator, hooks: Any = None) -> Any:
    """Return an initialised Pythia instance.

    Args:
        settings: Pythia settings, such as "Top:gg2ttbar = on".
        rng: The source of Pythia's seed.
        hooks: A pythia8mc.UserHooks instance, if any.
    """
    pythia = pythia8mc.Pythia("", False)
    seed = rng.integers(1, _MAX_SEED)  # With seed 0, Pythia seeds from the clock.
    for setting in (*_COMMON_SETTINGS, f"Random:seed = {seed}", *settings):
        if not pythia.readString(setting):
            raise RuntimeError(f'Pythia rejects the setting "{setting}"')
    if hooks is not None:
        pythia.setUserHooksPtr(hooks)
    if not pythia.init():
        raise RuntimeError("Pythia failed to initialise")
    return pythia
