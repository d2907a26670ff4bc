"""The float reference for sets: Deep Sets with 32-32-32 units per particle and a 64-32 head.

Runs in the peers' environment: python float_deep_sets.py CASE.npz DIRECTORY
"""

import sys
import time
from pathlib import Path

import keras
import numpy as np
from exchange import (
    PARTICLE_FEATURE_COUNT,
    TEST,
    TRAIN,
    VALIDATION,
    BenchmarkCase,
    DesignResult,
    write_results,
)

EPOCH_COUNT, BATCH_SIZE, LEARNING_RATE, WEIGHT_DECAY = 60, 128, 0.004, 0.03


def build_network(set_size: int, feature_count: int, class_count: int) -> keras.Model:
    particles, mask = keras.Input((set_size, feature_count)), keras.Input((set_size, 1))
    values = particles
    for _ in range(3):
        values = keras.layers.Dense(32, "relu", kernel_initializer="he_normal")(values)
    values = keras.ops.sum(values * mask, axis=1) / set_size**0.75
    for size in (64, 32):
        values = keras.layers.Dense(size, "relu", kernel_initializer="he_normal")(values)
    return keras.Model([particles, mask], keras.layers.Dense(class_count)(values))


def main(case: BenchmarkCase, directory: Path) -> None:
    codes = case.codes.reshape(len(case.y), -1, PARTICLE_FEATURE_COUNT)
    mask = codes.any(axis=2, keepdims=True)
    training = codes[case.split == TRAIN][mask[case.split == TRAIN, :, 0]]
    x = ((codes - training.mean(axis=0)) / training.std(axis=0)).astype(np.float32)
    inputs = [[x[case.split == p], np.float32(mask[case.split == p])] for p in range(3)]
    keras.utils.set_random_seed(0)
    start, model = time.process_time(), build_network(*x.shape[1:], int(case.y.max()) + 1)
    step_count = EPOCH_COUNT * len(inputs[TRAIN][0]) // BATCH_SIZE
    model.compile(
        keras.optimizers.AdamW(
            keras.optimizers.schedules.CosineDecay(LEARNING_RATE, step_count), WEIGHT_DECAY
        ),
        keras.losses.SparseCategoricalCrossentropy(from_logits=True),
    )
    model.fit(
        inputs[TRAIN],
        case.y[case.split == TRAIN],
        BATCH_SIZE,
        EPOCH_COUNT,
        verbose=0,
        callbacks=[keras.callbacks.EarlyStopping(patience=EPOCH_COUNT, restore_best_weights=True)],
        validation_data=(inputs[VALIDATION], case.y[case.split == VALIDATION]),
        validation_batch_size=512,
    )
    scores = [
        case.compute_metric(model.predict(inputs[part], 512, verbose=0), part)
        for part in (VALIDATION, TEST)
    ]
    write_results(directory, [DesignResult("float", *scores)], time.process_time() - start)


if __name__ == "__main__":
    main(BenchmarkCase.load(Path(sys.argv[1])), Path(sys.argv[2]))
