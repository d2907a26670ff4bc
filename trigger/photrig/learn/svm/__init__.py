"""Support-vector machines with classical and quantum kernels."""

from photrig.learn.family import DEPTH_OPTION, SHOTS_OPTION, ModelFamily, ModelOption, ModelSpec

FAMILY = ModelFamily(
    models=(
        ModelSpec("qsvm", {"BinaryClassification": f"{__name__}.quantum:QSVM"}),
        ModelSpec("svm", {"BinaryClassification": f"{__name__}.classical:SVM"}),
    ),
    options=(
        DEPTH_OPTION,
        SHOTS_OPTION,
        ModelOption("kernel", ("linear", "poly", "rbf"), "SVM.  [default: by cross-validation]"),
        ModelOption("degree", int, "SVM: the degree of the poly kernel."),
        ModelOption(
            "qubits", int, "QSVM: the number of qubits.  [default: one for each feature, up to 20]"
        ),
        ModelOption(
            "C", float, "SVM and QSVM: the cost of an error.  [default: by cross-validation]"
        ),
        ModelOption(
            "max_events", int, "SVM and QSVM: train on a sample of at most this many events."
        ),
    ),
)
