import numpy as np
from matplotlib.figure import Figure

from photrig.studies.kernel_figures import DifferenceFigure, SignificanceFigure
from photrig.studies.kernel_kinds import BdtKind, QsvmKind
from photrig.studies.results import ROC_EFFICIENCY_GRID, StudyResult, StudyRun, StudyScore


def draw_first_line(figure, results):
    axes = Figure().subplots()
    figure.draw(results, axes)
    return axes.lines[0].get_xydata()


def test_differences_are_paired_by_split():
    aucs = {(QsvmKind(), 0): 0.9, (QsvmKind(), 1): 0.7, (BdtKind(), 1): 0.6, (BdtKind(), 2): 0.1}
    results = [
        StudyResult(StudyRun(model, 50, 3, seed), 0, StudyScore({"auc": auc}))
        for (model, seed), auc in aucs.items()
    ]
    np.testing.assert_allclose(
        draw_first_line(DifferenceFigure(name="d", y="auc"), results), [[50, 0.1]]
    )


def test_significance_is_efficiency_over_root_mistag():
    mistag = np.where(ROC_EFFICIENCY_GRID < 0.695, 0, 0.08)
    result = StudyResult(StudyRun(QsvmKind(), 50, 3, 0), 0, StudyScore({}, tuple(mistag)))
    np.testing.assert_allclose(
        draw_first_line(SignificanceFigure(name="s"), [result])[0], [0.7, 2.475], rtol=1e-3
    )
