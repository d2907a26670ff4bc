"""HGQ2 networks, trained under a rising resource penalty and compiled to Verilog by alkaid.

Runs in the peers' environment: python hgq2_networks.py CASE.npz DIRECTORY NETWORK
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import keras
import numpy as np
from alkaid.codegen import RTLModel
from alkaid.converter import trace_model
from alkaid.trace import FVArray, HWConfig, trace
from exchange import (
    POINTS,
    TEST,
    TRAIN,
    VALIDATION,
    BenchmarkCase,
    DesignResult,
    select_spaced_designs,
    write_results,
)
from hgq.config import LayerConfigScope, QuantizerConfigScope
from hgq.layers import QDense, QDenseT
from hgq.utils import trace_minmax
from hgq.utils.sugar import BetaScheduler, FreeEBOPs, PieceWiseSchedule


class Schedule(NamedTuple):
    """The network is validated after each round. The penalties are for one EBOP."""

    rounds: int
    first_penalty: float
    last_penalty: float
    steps_per_round: int = 25
    batch_size: int = 256
    learning_rate: float = 0.02
    rounds_per_restart: int = 15


class Effort(NamedTuple):
    """How many checkpoints are compiled and kept, and how many events calibrate their ranges."""

    checkpoint_count: int = 5 * POINTS
    design_count: int = POINTS
    calibration_event_count: int | None = None


SCHEDULES = {
    "dense": Schedule(300, 3e-6, 1e-3),
    "tables-1": Schedule(225, 1e-5, 1e-2),
    "tables-2": Schedule(405, 2e-6, 3e-3),
    "dense-32": Schedule(300, 2e-7, 1e-4, 100, 512, 0.01),
    "tables-1-long": Schedule(300, 1e-5, 1e-3, 100, 512, 0.01),
    "tables-16": Schedule(300, 5e-7, 3e-4, 100, 512, 0.01),
}
# A regression's network gives the factor BASE_FACTOR + FACTOR_GAIN * output for the raw pT.
RAW_PT_STEP = 0.25  # In GeV: the step of the first port.
BASE_FACTOR, FACTOR_GAIN = 1.25, 1 / 8
# Its loss spans a wider range than cross-entropy, so these multiply the first and last penalty.
REGRESSION_PENALTY_FACTORS = (1, 10)
# The raw bits that its multiplier omits, and the fraction bits of the factor.
MULTIPLIER_BITS = ((5, 2), (5, 3), (4, 3), (4, 4), (3, 5), (2, 6), (1, 7))
STAGE = 2.5  # In alkaid's unit of delay, about one adder.


def build_network(name: str, features: int, outputs: int) -> keras.Model:
    with (
        QuantizerConfigScope(place="datalane", f0=3),
        QuantizerConfigScope(place="weight", b0=5, i0=1, overflow_mode="SAT_SYM"),
        QuantizerConfigScope(
            place="table", b0=6, i0=2, homogeneous_axis=(0,), heterogeneous_axis=None
        ),
        LayerConfigScope(enable_ebops=True),
    ):
        layers = {
            "dense": lambda: [QDense(16, activation="relu"), QDense(outputs)],
            "tables-1": lambda: [QDenseT(outputs)],
            "tables-1-long": lambda: [QDenseT(outputs)],
            "tables-2": lambda: [QDenseT(3 + outputs, batch_norm=True), QDenseT(outputs)],
            "dense-32": lambda: [
                QDense(32, activation="relu"),
                QDense(16, activation="relu"),
                QDense(outputs),
            ],
            "tables-16": lambda: [QDenseT(16, batch_norm=True), QDenseT(outputs)],
        }[name]()
        return keras.Sequential([keras.Input((features,)), *layers])


def train_network(
    model: keras.Model, schedule: Schedule, case: BenchmarkCase, x: np.ndarray
) -> list[tuple[float, float, list]]:
    """The EBOPs, validation metric and weights after each round of training."""
    history = []

    def record_checkpoint(_, logs):
        scores = model.predict_on_batch(x[case.split == VALIDATION])
        if case.metric == "resolution":
            raw_pt = case.codes[case.split == VALIDATION, :1] * RAW_PT_STEP
            scores = raw_pt * (BASE_FACTOR + FACTOR_GAIN * scores)
        metric = case.compute_metric(scores, VALIDATION)
        history.append((logs["ebops"], metric, model.get_weights()))

    rounds, first, last, steps, batch_size, learning_rate, rounds_per_restart = schedule
    targets, weights = case.targets.astype(np.float32), case.weights.astype(np.float32)
    if case.metric == "auc":  # This loss is a mean over the outputs.
        loss = keras.losses.BinaryCrossentropy(from_logits=True)
        first, last = first / targets.shape[1], last / targets.shape[1]
    elif case.metric == "accuracy":
        loss = keras.losses.CategoricalCrossentropy(from_logits=True)
    else:  # The squared relative error, in units of the network's output.
        ratios = (case.codes[:, 0] * RAW_PT_STEP / case.y).astype(np.float32)
        loss, targets, weights = "mse", (1 / ratios[:, None] - BASE_FACTOR) / FACTOR_GAIN, ratios**2
        first, last = np.multiply((first, last), REGRESSION_PENALTY_FACTORS).tolist()
    penalty = PieceWiseSchedule([(0, first, "log"), (rounds, last, "constant")])
    rate = keras.optimizers.schedules.CosineDecayRestarts(
        learning_rate, rounds_per_restart * steps, 1.0, alpha=0.05
    )
    model.compile(
        keras.optimizers.Adam(rate),
        loss,
        steps_per_execution=steps,
    )
    rng, rows = np.random.default_rng(0), np.flatnonzero(case.split == TRAIN)
    draw_count = rounds * steps * batch_size
    if case.metric == "resolution":  # Drawing by weight gives less noisy gradients than weighting.
        probabilities = case.weights[rows] / case.weights[rows].sum()
        rows = rng.choice(rows, draw_count + batch_size, p=probabilities)
    else:
        rows = np.concatenate([rng.permutation(rows) for _ in range(draw_count // len(rows) + 1)])
    model.fit(
        (
            (x[batch], targets[batch], weights[batch])
            for batch in rows[: len(rows) // batch_size * batch_size].reshape(-1, batch_size)
        ),
        epochs=rounds,
        steps_per_epoch=steps,
        shuffle=False,
        verbose=0,
        callbacks=[
            BetaScheduler(penalty),
            FreeEBOPs(),
            keras.callbacks.LambdaCallback(on_epoch_end=record_checkpoint),
        ],
    )
    return history


def compile_network(
    model: keras.Model, case: BenchmarkCase, step: np.ndarray, centre: np.ndarray
) -> list:
    """The network as alkaid's logic, from the ports to the scores and an accept bit.

    A regression has one result for each precision of its multiplier.
    """
    signed = (case.low < 0).astype(int)
    bits = np.log2(case.high + 1).astype(int)
    ports = FVArray.from_kif(signed, bits, np.zeros_like(bits), hwconf=HWConfig(1, 1, -1))
    inputs = (ports * step - centre).reshape(1, *model.input_shape[1:])
    if inputs.ndim > 2:  # alkaid 0.8.2 fails when it packs a set network's one-bit inputs.
        inputs.solver_options = dict(inputs.solver_options or {}, binary_lut=False)
    _, scores = trace_model(model, inputs=inputs)
    variants = [scores.ravel()]
    if case.metric == "resolution":
        variants = [apply_correction(ports[:1], *variants, *bits) for bits in MULTIPLIER_BITS]
    return [trace(ports, np.concatenate([scores, scores[:1] >= 0])) for scores in variants]


def apply_correction(raw_codes, outputs, dropped_bits: int, fraction_bits: int):
    """Return the calibrated pT in GeV, as raw + (factor - 1) * raw.

    The product omits `dropped_bits` of the raw code, and its factor has `fraction_bits`.
    """
    correction = outputs * FACTOR_GAIN + (BASE_FACTOR - 1 + 2.0 ** -(fraction_bits + 1))
    correction = correction.quantize(*correction.kif[:2], fraction_bits, "WRAP", "TRN")
    coarse = raw_codes.quantize(*raw_codes.kif[:2], -dropped_bits, "WRAP", "TRN")
    return (raw_codes + coarse * correction) * RAW_PT_STEP


def emit_verilog(logic, name: str) -> str:
    with TemporaryDirectory() as directory:
        RTLModel(logic, directory, name, latency_cutoff=STAGE, ternary_fuse=False).write()
        return "\n".join(path.read_text() for path in sorted(Path(directory, "src").rglob("*.v")))


def main(case: BenchmarkCase, directory: Path, name: str) -> None:
    # Scaling by a power of two is wiring, and so is all of the centring below the top few bits.
    training = case.codes[case.split == TRAIN]
    step = 2.0 ** -np.round(np.log2(training.std(axis=0)))
    centre = np.round(training.mean(axis=0) * step)
    keras.utils.set_random_seed(0)
    model = build_network(name, len(step), case.targets.shape[1])
    train_and_compile(model, SCHEDULES[name], Effort(), case, step, centre, directory)


def train_and_compile(
    model: keras.Model,
    schedule: Schedule,
    effort: Effort,
    case: BenchmarkCase,
    step: np.ndarray,
    centre: np.ndarray,
    directory: Path,
) -> None:
    """Train `model` on codes * `step` - `centre`, and write its curve to `directory`."""
    x = (case.codes * step - centre).astype(np.float32).reshape(-1, *model.input_shape[1:])
    start = time.process_time()
    sizes, metrics, weights = zip(*train_network(model, schedule, case, x), strict=True)
    seconds = time.process_time() - start
    designs = []
    for index in select_spaced_designs(sizes, metrics, effort.checkpoint_count):
        # Calibrating the ranges, as HGQ2 advises, helps some networks and harms others.
        model.set_weights(weights[index])
        designs += compile_network(model, case, step, centre)
        trace_minmax(
            model, x[case.split == TRAIN][: effort.calibration_event_count], batch_size=len(x)
        )
        designs += compile_network(model, case, step, centre)

    def compute_metric(logic, part: int) -> float:
        codes = case.codes[case.split == part].astype(np.float64)
        return case.compute_metric(logic.predict(codes, n_threads=1)[:, :-1], part)

    metrics, entries = [compute_metric(logic, VALIDATION) for logic in designs], []
    for index in select_spaced_designs(
        [logic.cost for logic in designs], metrics, effort.design_count
    ):
        top, logic = f"design_{index}", designs[index]
        logic.save(directory / f"{top}.json.gz")
        (directory / f"{top}.v").write_text(emit_verilog(logic, top))
        entries.append(
            DesignResult(
                top, metrics[index], compute_metric(logic, TEST), estimate=round(logic.cost)
            )
        )
    write_results(directory, entries, seconds)


if __name__ == "__main__":
    main(BenchmarkCase.load(Path(sys.argv[1])), Path(sys.argv[2]), sys.argv[3])
