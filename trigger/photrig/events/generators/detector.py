"""A simple detector: Gaussian resolutions in pT and fixed b-tagging rates. Energies are in GeV."""

import numpy as np

from photrig.arrays import BoolArray, FloatArray, IntArray

PHOTON_RESOLUTION = (0.10, 0.01)  # Stochastic and constant terms.
JET_RESOLUTION = (1.0, 0.05)
SOFT_TERM_RESOLUTION = 10.0
B_TAG_RATES = {5: 0.77, 4: 0.20, 0: 0.01}  # By the PDG number of the jet's heaviest quark.
MAX_TRACKER_ETA = 2.5


def smear_pt(
    pt: FloatArray, resolution: tuple[float, float], rng: np.random.Generator
) -> FloatArray:
    """Return the measured pT in GeV, with sigma / pT = hypot(stochastic / sqrt(pT), constant).

    Args:
        pt: The true pT in GeV, shaped (objects,).
        resolution: The stochastic term in sqrt(GeV) and the constant term.
        rng: The random generator.
    """
    stochastic, constant = resolution
    return np.maximum(rng.normal(pt, np.hypot(stochastic * np.sqrt(pt), constant * pt)), 0)


def compute_missing_pt(pt: FloatArray, phi: FloatArray, rng: np.random.Generator) -> float:
    """Return the pT imbalance of the objects in GeV, with Gaussian noise for the soft term.

    Args:
        pt: The measured pT in GeV, shaped (objects,).
        phi: The azimuth in radians, shaped (objects,).
        rng: The random generator.
    """
    return float(abs(pt @ np.exp(1j * phi) + complex(*rng.normal(0, SOFT_TERM_RESOLUTION, 2))))


def sample_b_tags(flavours: IntArray, eta: FloatArray, rng: np.random.Generator) -> BoolArray:
    """Return b tags, shaped (jets,), drawn on the condition that at least one jet is tagged.

    Args:
        flavours: The key of each jet in B_TAG_RATES, shaped (jets,).
        eta: The pseudorapidity, shaped (jets,). At least one jet must be within the tracker.
        rng: The random generator.
    """
    is_in_tracker = np.abs(eta) < MAX_TRACKER_ETA
    rates = np.array([B_TAG_RATES[flavour] for flavour in flavours]) * is_in_tracker
    while not (tags := rng.random(len(rates)) < rates).any():
        pass
    return tags
