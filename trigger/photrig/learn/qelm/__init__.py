"""The photonic quantum extreme learning machine."""

from photrig.learn.family import DEPTH_OPTION, SHOTS_OPTION, ModelFamily, ModelOption, ModelSpec

FAMILY = ModelFamily(
    models=(
        ModelSpec(
            "qelm",
            {
                "Classification": f"{__name__}.estimators:QELM",
                "Regression": f"{__name__}.estimators:QELMRegressor",
            },
            supports_chunked_fit=True,
            set_estimators={
                "Classification": f"{__name__}.sets.estimators:SetQELM",
                "Regression": f"{__name__}.sets.estimators:SetQELMRegressor",
            },
        ),
    ),
    options=(
        ModelOption(
            "measurement",
            ("homodyne", "pnr", "histogram"),
            "[default: homodyne; with a set, histogram]",
        ),
        ModelOption(
            "readout", ("ridge", "logistic"), "[default: ridge; with a set, logistic for classes]"
        ),
        ModelOption("penalty", float, "The L2 penalty.  [default: the best on validation events]"),
        ModelOption(
            "modes", int, "Optical modes.  [default: one for each feature; with a set, 12]"
        ),
        DEPTH_OPTION,
        ModelOption("coupling", float, "The largest CX strength.  [default: 1]"),
        ModelOption("squeezing", float, "The largest squeezing parameter.  [default: 0]"),
        ModelOption(
            "displacement",
            float,
            "The amplitude for a feature's standard deviation.  [default: 1; with a set, 3]",
        ),
        ModelOption("phase", float, "The displacements' angle in degrees.  [default: 45]"),
        ModelOption(
            "bins", int, "Bins a mode, for the histogram measurement.  [default: 8; with a set, 16]"
        ),
        SHOTS_OPTION,
        ModelOption("loss", float, "Detector: the fraction of light lost."),
        ModelOption("noise", float, "Detector: electronic noise, in vacuum variances."),
        ModelOption("adc_bits", int, "Detector: bits of the ADC."),
        ModelOption("element_modes", int, "With a set: modes for each element.  [default: 4]"),
        ModelOption("pooled_moments", int, "With a set: sums and maxima to keep.  [default: 10]"),
    ),
)
