"""Jets of about 1 TeV from gluons, light quarks, W and Z bosons and top quarks."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import awkward as ak
import numpy as np

from photrig.arrays import FloatArray
from photrig.events.generators.pythia import (
    HADRONIC_DECAY_SETTINGS,
    NEUTRINO_PDG_IDS,
    fastjet,
    start_pythia,
    vector,
)
from photrig.events.generators.substructure import CORRELATION_RATIOS, compute_correlation_ratios

PROCESSES = {
    "g": ("HardQCD:gg2gg = on",),
    "q": ("HardQCD:qq2qq = on",),
    "w": ("WeakDoubleBoson:ffbar2WW = on",),
    "z": ("WeakDoubleBoson:ffbar2gmZgmZ = on", "WeakZ0:gmZmode = 2"),
    "t": ("Top:gg2ttbar = on", "Top:qqbar2ttbar = on"),
}
COLUMNS = (
    "zlogz",
    *(f"{ratio}_mmdt" for ratio in CORRELATION_RATIOS),
    *("mass_mmdt", "multiplicity", "pt", "eta", "event"),
)
PARTICLE_COLUMNS = ("particle_pt", "particle_eta_rel", "particle_phi_rel")

JET_RADIUS = 0.8
MATCHING_RADIUS = 0.6
MIN_PARTICLE_PT = 0.5
MIN_JET_PT = 700.0
MAX_JET_ETA = 2.0

_HARD_SCATTER = ("PhaseSpace:pTHatMin = 950", "PhaseSpace:pTHatMax = 1100")
_OUTGOING_PARTONS = slice(5, 7)  # Their indices in Pythia's record of a 2 -> 2 process.
_BATCH_EVENT_COUNT = 200


def simulate_jets(
    class_name: str, rng: np.random.Generator, particle_count: int = 0
) -> Iterator[list[float]]:
    """Yield rows of COLUMNS indefinitely, up to two per event.

    Args:
        class_name: A key of PROCESSES.
        rng: The source of Pythia's seed.
        particle_count: Each row continues with this many values of each of PARTICLE_COLUMNS, by
            falling pT and padded with NaN.
    """
    pythia = start_pythia((*PROCESSES[class_name], *_HARD_SCATTER, *HADRONIC_DECAY_SETTINGS), rng)
    for first_event_number in count(0, _BATCH_EVENT_COUNT):
        jets, particles, event_indices = _find_matched_jets(
            pythia.nextBatch(_BATCH_EVENT_COUNT).prt
        )
        groomed = _cluster_particles(particles, fastjet.cambridge_algorithm, 2 * JET_RADIUS)
        groomed = groomed.exclusive_jets_softdrop_grooming(beta=0, symmetry_cut=0.1, R0=JET_RADIUS)
        for (pt, _, _), groomed_coordinates, leading_particles, mass, *remaining_columns in zip(
            _compute_coordinates(particles),
            _compute_coordinates(groomed.constituents),
            _compute_leading_particles(jets, particles, particle_count),
            np.maximum(groomed.msoftdrop.to_numpy().ravel(), 0),
            jets.pt.to_numpy(),
            jets.eta.to_numpy(),
            first_event_number + event_indices,
            strict=True,
        ):
            z = pt / pt.sum()
            yield [
                z @ np.log(z),
                *compute_correlation_ratios(*groomed_coordinates),
                mass,
                len(pt),
                *remaining_columns,
                *leading_particles,
            ]


def _find_matched_jets(record: Any) -> tuple[Any, Any, Any]:
    """Return the jets that match a hard parton, their particles and their event indices."""
    momenta = _build_momenta(record.p.px, record.p.py, record.p.pz, record.p.e)
    visible = (record.status > 0) & (momenta.pt > MIN_PARTICLE_PT)
    for neutrino in NEUTRINO_PDG_IDS:
        visible = visible & (abs(record.id) != neutrino)
    clustering = _cluster_particles(momenta[visible], fastjet.antikt_algorithm, JET_RADIUS)
    jets = clustering.inclusive_jets(MIN_JET_PT)
    jets = _build_momenta(jets.px, jets.py, jets.pz, jets.E)
    jet, parton = ak.unzip(ak.cartesian([jets, momenta[:, _OUTGOING_PARTONS]], nested=True))
    matched = ak.any(jet.deltaR(parton) < MATCHING_RADIUS, axis=2) & (abs(jets.eta) < MAX_JET_ETA)
    event_indices = np.repeat(np.arange(len(record)), ak.sum(matched, axis=1).to_numpy())
    particles = clustering.constituents(MIN_JET_PT)
    return ak.flatten(jets[matched]), ak.to_packed(ak.flatten(particles[matched])), event_indices


def _compute_leading_particles(jets: Any, particles: Any, count: int) -> FloatArray:
    """Return the `count` first values of each of PARTICLE_COLUMNS, shaped (jets, 3 * count)."""
    if not count:
        return np.empty((len(jets), 0))
    momenta = _build_momenta(particles.px, particles.py, particles.pz, particles.E)
    momenta = momenta[ak.argsort(momenta.pt, ascending=False)]
    columns = momenta.pt, momenta.eta - jets.eta, momenta.deltaphi(jets)
    return np.hstack(
        [ak.fill_none(ak.pad_none(lists, count, clip=True), np.nan).to_numpy() for lists in columns]
    )


def _cluster_particles(particles: Any, algorithm: int, radius: float) -> Any:
    return fastjet.ClusterSequence(particles, fastjet.JetDefinition(algorithm, radius))


def _build_momenta(px: Any, py: Any, pz: Any, energy: Any) -> Any:
    components = {"px": px, "py": py, "pz": pz, "E": energy}
    return ak.zip(components, with_name="Momentum4D", behavior=vector.backends.awkward.behavior)


def _compute_coordinates(particles: Any) -> list[FloatArray]:
    """Return the pT, rapidity and azimuth of each jet's particles, shaped (3, particles)."""
    flat = ak.flatten(_build_momenta(particles.px, particles.py, particles.pz, particles.E))
    rows = np.stack([flat.pt.to_numpy(), flat.rapidity.to_numpy(), flat.phi.to_numpy()])
    return np.split(rows, np.cumsum(ak.num(particles).to_numpy())[:-1], axis=1)
