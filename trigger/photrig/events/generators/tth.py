"""ttH with H to two photons and hadronic tops (class "tth"), and two-photon production ("yy")."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.events.generators import detector
from photrig.events.generators.pythia import HADRONIC_DECAY_SETTINGS, pythia8mc, start_pythia
from photrig.events.generators.substructure import compute_delta_r

PROCESSES = {
    "tth": (
        *("HiggsSM:gg2Httbar = on", "HiggsSM:qqbar2Httbar = on"),
        *("25:m0 = 125", "25:onMode = off", "25:onIfMatch = 22 22", *HADRONIC_DECAY_SETTINGS),
    ),
    "yy": (
        *("PromptPhoton:ffbar2gammagamma = on", "PromptPhoton:gg2gammagamma = on"),
        *("PhaseSpace:mHatMin = 100", "PhaseSpace:mHatMax = 165", "PhaseSpace:pTHatMin = 20"),
        # Every jet comes from the shower, so allow emissions above the scale of the photon pair.
        "SpaceShower:pTmaxMatch = 2",
    ),
}
MAX_STORED_JETS = 6
COLUMNS = (
    *(f"photon{n}_{name}" for n in (1, 2) for name in ("pt_over_mass", "eta")),
    *(f"jet{n + 1}_{name}" for n in range(MAX_STORED_JETS) for name in ("pt", "eta", "btag")),
    "met",
)

MIN_JETS = 3
MIN_JET_PT = 25.0
MAX_JET_ETA = 4.4
MAX_PHOTON_ETA = 2.37
MIN_PT_OVER_MASS = (0.35, 0.25)
MASS_WINDOW = (105.0, 160.0)
JET_RADIUS = 0.4

_LOOSE_JET_PT = 20.0
_ANTI_KT, _VISIBLE, _PHOTON = -1, 2, 22


class _LowActivityVeto(pythia8mc.UserHooks):
    """Vetoes a two-photon event whose shower, evolved down to 15 GeV, cannot give three jets."""

    # The record of a 2 -> 2 process has 7 entries, and each initial-state emission adds 5 or more.
    # Three jets need at least two emissions.
    MIN_RECORD_SIZE = 17

    def canVetoPT(self) -> bool:
        return True

    def scaleVetoPT(self) -> float:
        return 15.0

    def doVetoPT(self, step: int, event: Any) -> bool:
        if event.size() < self.MIN_RECORD_SIZE:
            return True
        final_particles = _get_final_particles(event)
        central_photons = sum(p.id() == _PHOTON and abs(p.eta()) < 2.6 for p in final_particles)
        return central_photons < 2 or sum(p.pT() for p in final_particles if p.id() != _PHOTON) < 50


def simulate_events(process: str, rng: np.random.Generator) -> Iterator[list[float]]:
    """Yield rows of COLUMNS indefinitely, for the events that pass the selection.

    Args:
        process: A key of PROCESSES.
        rng: The source of Pythia's seed and of the detector response.
    """
    hooks = _LowActivityVeto() if process == "yy" else None
    pythia = start_pythia((*PROCESSES[process], "HadronLevel:all = off"), rng, hooks)
    jet_finder = pythia8mc.SlowJet(_ANTI_KT, JET_RADIUS, _LOOSE_JET_PT, 5.0, _VISIBLE)
    while True:
        # Few background events have enough jets, so count them (and photons) before hadronising.
        has_enough_jets = (
            pythia.next()
            and jet_finder.analyze(pythia.event)
            and jet_finder.sizeJet() >= MIN_JETS + 2
        )
        if has_enough_jets and (row := _reconstruct_event(pythia, jet_finder, rng)):
            yield row


def _reconstruct_event(
    pythia: Any, jet_finder: Any, rng: np.random.Generator
) -> list[float] | None:
    final_particles = sorted(_get_final_particles(pythia.event), key=lambda p: -p.pT())
    leading_photons = [p for p in final_particles if p.id() == _PHOTON][:2]
    photons = _measure_objects([p.p() for p in leading_photons], detector.PHOTON_RESOLUTION, rng)
    photon_columns = _compute_photon_columns(photons)
    if photon_columns is None:
        return None
    quarks = [
        (p.idAbs(), p.eta(), p.phi()) for p in final_particles if p.idAbs() in (4, 5) and p.pT() > 5
    ]
    for photon in leading_photons:
        photon.statusNeg()  # Excludes it from jet finding.
    if not (pythia.forceHadronLevel() and jet_finder.analyze(pythia.event)):
        return None
    jet_momenta = [jet_finder.p(index) for index in range(jet_finder.sizeJet())]
    jets = _measure_objects(jet_momenta, detector.JET_RESOLUTION, rng)
    pt, _, phi = np.concatenate([photons, jets]).T
    met = detector.compute_missing_pt(pt, phi, rng)
    is_isolated = (compute_delta_r(jets[:, 1:], photons[:, 1:]) > JET_RADIUS).all(axis=1)
    jets = jets[is_isolated & (jets[:, 0] > MIN_JET_PT) & (np.abs(jets[:, 1]) < MAX_JET_ETA)]
    if len(jets) < MIN_JETS or np.abs(jets[:, 1]).min() >= detector.MAX_TRACKER_ETA:
        return None
    tags = detector.sample_b_tags(_match_flavours(jets, quarks), jets[:, 1], rng)
    jet_columns = np.zeros((MAX_STORED_JETS, 3))
    jet_columns[: len(jets)] = np.column_stack([jets[:, :2], tags])[:MAX_STORED_JETS]
    return [*photon_columns, *jet_columns.ravel(), met]


def _get_final_particles(event: Any) -> list[Any]:
    # Indexing avoids the slow C++ exception that ends an iteration.
    return [p for p in map(event.__getitem__, range(event.size())) if p.isFinal()]


def _measure_objects(
    momenta: list[Any], resolution: tuple[float, float], rng: np.random.Generator
) -> FloatArray:
    """Return pT, eta and phi, shaped (objects, 3), in descending order of measured pT."""
    objects = np.array([(p.pT(), p.eta(), p.phi()) for p in momenta]).reshape(-1, 3)
    objects[:, 0] = detector.smear_pt(objects[:, 0], resolution, rng)
    return objects[np.argsort(-objects[:, 0])]


def _compute_photon_columns(photons: FloatArray) -> list[float] | None:
    if len(photons) < 2:
        return None
    pt, eta, phi = photons.T
    mass = np.sqrt(2 * pt[0] * pt[1] * (np.cosh(eta[0] - eta[1]) - np.cos(phi[0] - phi[1])))
    accepted = (np.abs(eta) < MAX_PHOTON_ETA) & (pt > np.multiply(MIN_PT_OVER_MASS, mass))
    if not (accepted.all() and MASS_WINDOW[0] < mass < MASS_WINDOW[1]):
        return None
    return [pt[0] / mass, eta[0], pt[1] / mass, eta[1]]


def _match_flavours(jets: FloatArray, quarks: list[tuple[int, float, float]]) -> IntArray:
    """Return the PDG number of the heaviest b or c quark inside each jet, or 0."""
    table = np.reshape(quarks, (-1, 3))
    is_inside = compute_delta_r(jets[:, 1:], table[:, 1:]) < JET_RADIUS
    return (is_inside * table[:, 0]).max(axis=1, initial=0).astype(np.int64)
