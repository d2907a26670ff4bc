"""Accuracy against LUTs on jets' particles: compact set designs, HGQ2 and a float Deep Sets.

    python benchmarks/firmware/particles.py [--data DIR] [--work DIR] [--only photrig]
                                            [--case particles-32,public]

It works like run.py, and keeps its results in particles.json.
"""

import json
import sys
from pathlib import Path

import awkward as ak
import numpy as np
import pyarrow.parquet
from cases import LARGE_EVENT_COUNT
from compact_designs import search_compact_designs
from comparison import PHOTRIG, compare_curves, group_by_case
from exchange import TEST, VALIDATION, BenchmarkCase
from run import BENCHMARK_DIRECTORY, parse_arguments, run_peer, write_published_results
from synthesis import synthesise_designs

from photrig.emulator.encoding import encode_features
from photrig.events.options import DataOptions
from photrig.ir.formats import Format
from photrig.ir.ports import FeaturePort
from photrig.lowering.calibration import CalibrationSet
from photrig.report.section import Table
from photrig.set_layout import SetLayout
from photrig.task import build_task

REFERENCE = "float"
PEERS = ("deep-sets", "set-tables")
CASES = {
    **{f"particles-{size}": ([0], (REFERENCE, *PEERS)) for size in (8, 16, 32)},
    "public": ([0], (REFERENCE,)),  # Too few jets to train HGQ2 on.
}
FORMATS = {
    "particle_pt": "u12:0.25",
    "particle_eta_rel": "s10:2^-9",
    "particle_phi_rel": "s10:2^-9",
}
CLASSES = tuple("gqwzt")
SEED = 2  # The search's constants were tuned on seed 1.
SPLIT_FRACTIONS = (0.6, 0.15, 0.25)
MAX_LUTS = 10_000
SYNTHESISED_LIMITS = (MAX_LUTS, 5200, 2600, 1300, 650, 325)
# Of a peer's larger designs, Yosys only maps a curve's smallest. The others are counted as the
# largest synthesised design of their curve, which favours the peer.
MAX_SYNTHESISED_ESTIMATE = 9000


def load_particles(name: str, data: Path, work: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the particles (jets, set size, 3), the class indices, and each jet's event number."""
    if name == "public":
        archive = np.load(data / "jet-particles.npz")
        labels = archive["class"].astype(str)
        particles, events = archive["particles"], np.arange(len(labels))
    else:
        if not (path := work / "particles-120k.parquet").exists():
            from photrig.events.generators.samples import generate_jets

            generate_jets(path, LARGE_EVENT_COUNT, CLASSES, SEED, particle_count=32)
        table, size = pyarrow.parquet.read_table(path), int(name.removeprefix("particles-"))
        columns = (ak.pad_none(ak.from_arrow(table[column]), size, clip=True) for column in FORMATS)
        particles = np.stack([ak.fill_none(column, 0).to_numpy() for column in columns], axis=-1)
        labels, events = np.array(table["class"]).astype(str), np.array(table["event"])
    return particles, np.argmax(labels[:, None] == CLASSES, axis=1), events


def split_particles(
    particles: np.ndarray, y: np.ndarray, events: np.ndarray
) -> tuple[CalibrationSet, np.ndarray, BenchmarkCase]:
    """Return photrig's events, all flat features, and the codes for the peers, split by event."""
    numbers, event_indices = np.unique(events, return_inverse=True)
    split = np.random.default_rng(0).choice(3, len(numbers), p=SPLIT_FRACTIONS)[event_indices]
    layout = SetLayout((), tuple(FORMATS), particles.shape[1])
    X, rows, task = particles.reshape(len(y), -1).astype(float), split != TEST, build_task(CLASSES)
    calibration = CalibrationSet(
        X=X[rows],
        y=y[rows],
        weights=np.ones(rows.sum()),
        validation=split[rows] == VALIDATION,
        scores=task.class_targets[y[rows]],  # Only `max_auc_loss` reads these.
        task=task,
        feature_names=layout.feature_names,
        fill_values=np.zeros(X.shape[1]),
        data_options=DataOptions(
            features=layout.feature_names,
            set_features=layout.set_features,
            set_size=layout.set_size,
        ),
    )
    formats = list(map(Format.parse, FORMATS.values())) * layout.set_size
    codes = encode_features(
        X, list(map(FeaturePort, layout.feature_names, formats, strict=True)), np.nan
    )
    low, high = np.array([(format.low, format.high) for format in formats]).T
    return calibration, X, BenchmarkCase(codes, low, high, y, split, "accuracy")


def train_method(method: str, name: str, data: Path, directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    calibration, X, case = split_particles(*load_particles(name, data, directory.parent.parent))
    if not (saved := directory.parent / "case.npz").exists():
        np.savez(saved, **vars(case))
    if method == PHOTRIG:
        case = BenchmarkCase.load(saved)
        search_compact_designs(calibration, FORMATS, case, X, directory, MAX_LUTS)
    else:
        run_peer("float_deep_sets.py" if method == REFERENCE else "hgq2_sets.py", saved, directory)


def select_synthesised_entries(method: str, entries: list[dict]) -> list[dict]:
    """Return a peer's smaller designs, or photrig's best within each of SYNTHESISED_LIMITS."""
    if method != PHOTRIG:
        limit = max(MAX_SYNTHESISED_ESTIMATE, min(entry["estimate"] for entry in entries))
        return [entry for entry in entries if entry["estimate"] <= limit]
    selected = {}
    for limit in SYNTHESISED_LIMITS:
        if fitting := [entry for entry in entries if entry["estimate"] <= limit]:
            best = max(fitting, key=lambda entry: entry["rank"])
            selected[best["name"]] = best
    return list(selected.values())


def add_cell_counts(directory: Path) -> dict:
    """Return a curve, with the cells of the designs that are synthesised."""
    curve = json.loads((directory / "curve.json").read_text())
    if directory.name != REFERENCE:
        for entry in select_synthesised_entries(directory.name, curve["entries"]):
            if not (path := directory / f"{entry['name']}.json").exists():
                path.write_text(json.dumps(synthesise_designs(directory, [entry["name"]])[0]))
            entry.update(json.loads(path.read_text()))
    return curve


def complete_cell_counts(method: str, curve: dict) -> dict:
    """Return `curve` without photrig's unsynthesised designs, and with a bound for a peer's."""
    synthesised = [entry for entry in curve["entries"] if "lut" in entry]
    if method != PHOTRIG and synthesised:
        largest = max(synthesised, key=lambda entry: entry["lut"])
        synthesised = [largest | entry for entry in curve["entries"]]
    return curve | {"entries": synthesised}


def format_tables(results: dict[str, dict]) -> str:
    summary, designs = [], []
    for (name, _), curves in group_by_case(results).items():
        (reference,) = curves.pop(REFERENCE)["entries"]
        curves = {method: complete_cell_counts(method, curve) for method, curve in curves.items()}
        curves = {method: curve for method, curve in curves.items() if curve["entries"]}
        best = max(curves[PHOTRIG]["entries"], key=lambda entry: entry["rank"])
        row = [
            name,
            f"{reference['test_score']:.2%}",
            f"{best['test_score']:.2%}",
            f"{best['lut']:,}",
        ]
        row += [f"{best['latency_ns']:.0f}", f"{curves[PHOTRIG]['seconds']:.0f}"]
        if len(curves) > 1:
            ratios = compare_curves(curves, score_range=1)
            row += [
                f"{ratios['their_best']:.2%}",
                f"{ratios['lut']:.3f}",
                f"{ratios['worst_lut']:.3f}",
            ]
        summary.append(row + [""] * (9 - len(row)))
        for method, curve in curves.items():
            entries = sorted(curve["entries"], key=lambda entry: entry["estimate"])
            points = (f"{e['test_score']:.1%} at {e['lut']:,} ({e['estimate']:,})" for e in entries)
            designs.append([name, method, ", ".join(points)])
    header = ["Case", "Float", "photrig", "LUTs", "ns", "CPU s", "HGQ2", "LUT ratio", "at worst"]
    design_header = ["Case", "Method", "Accuracy at LUTs (estimated LUTs)"]
    return f"{Table(header, summary)}\n\n{Table(design_header, designs)}"


def main() -> None:
    options, jobs = parse_arguments(__doc__, CASES)
    published = BENCHMARK_DIRECTORY / "particles.json"
    results = json.loads(published.read_text()) if options.only or options.case else {}
    for name, split, method in jobs:
        directory = options.work / name / method
        print(directory, file=sys.stderr)
        if not (directory / "curve.json").exists():
            train_method(method, name, options.data, directory)
        results[f"{name}/{split}/{method}"] = add_cell_counts(directory)
        write_published_results(published, results)
    print(format_tables(results))


if __name__ == "__main__":
    main()
