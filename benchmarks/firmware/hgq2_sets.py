"""HGQ2 networks for sets of particles, which treat all particles alike.

Runs in the peers' environment: python hgq2_sets.py CASE.npz DIRECTORY NETWORK
"""

import sys
from pathlib import Path

import keras
import numpy as np
from exchange import PARTICLE_FEATURE_COUNT, TRAIN, BenchmarkCase
from hgq.config import LayerConfigScope, QuantizerConfigScope
from hgq.layers import QDense, QDenseT, QEinsumDenseBatchnorm, QSum
from hgq2_networks import Effort, Schedule, train_and_compile

SCHEDULES = {
    "deep-sets": Schedule(75, 5e-8, 1e-5, 400, 256, 0.01, rounds_per_restart=5),
    "set-tables": Schedule(60, 2e-7, 5e-5, 200, 128, 0.01, rounds_per_restart=5),
}
EFFORT = Effort(checkpoint_count=6, design_count=4, calibration_event_count=16_384)
MOMENTUM = 0.9  # Of the batch normalisation.


def build_network(name: str, set_size: int, outputs: int) -> keras.Model:
    is_dense = name == "deep-sets"
    with (
        QuantizerConfigScope(place="datalane", f0=6 if is_dense else 4),
        QuantizerConfigScope(place="weight", b0=6, i0=1, overflow_mode="SAT_SYM"),
        QuantizerConfigScope(
            place="table", b0=7, i0=2, homogeneous_axis=(0,), heterogeneous_axis=None
        ),
        LayerConfigScope(enable_ebops=True),
    ):
        with QuantizerConfigScope(
            place=("datalane", "table"), homogeneous_axis=(0, 1), heterogeneous_axis=None
        ):
            if is_dense:
                options = {"bias_axes": "d", "activation": "relu", "momentum": MOMENTUM}
                layers = [
                    QEinsumDenseBatchnorm("bnc,cd->bnd", (set_size, 16), **options)
                    for _ in range(2)
                ]
            else:
                layers = [QDenseT(6, batch_norm=True, bn_momentum=MOMENTUM), QDenseT(8)]
            layers.append(QSum(axes=1, scale=1 / 8))
        if is_dense:
            layers += [
                QDense(32, activation="relu"),
                QDense(16, activation="relu"),
                QDense(outputs),
            ]
        else:
            layers += [QDenseT(12, batch_norm=True, bn_momentum=MOMENTUM), QDenseT(outputs)]
        return keras.Sequential([keras.Input((set_size, PARTICLE_FEATURE_COUNT)), *layers])


def main(case: BenchmarkCase, directory: Path, name: str) -> None:
    particles = case.codes[case.split == TRAIN].reshape(-1, PARTICLE_FEATURE_COUNT)
    set_size = case.codes.shape[1] // PARTICLE_FEATURE_COUNT
    step = np.tile(2.0 ** -np.round(np.log2(particles.std(axis=0))), set_size)
    keras.utils.set_random_seed(0)
    model = build_network(name, set_size, case.targets.shape[1])
    train_and_compile(model, SCHEDULES[name], EFFORT, case, step, 0 * step, directory)


if __name__ == "__main__":
    main(BenchmarkCase.load(Path(sys.argv[1])), Path(sys.argv[2]), sys.argv[3])
