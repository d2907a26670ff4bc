from dataclasses import replace

import numpy as np
import pytest
from designs import build_quadratic_design, build_table_design
from reports import build_run_result
from sklearn.metrics import roc_auc_score

from photrig.events.options import DataOptions
from photrig.report.accuracy import build_accuracy_section
from photrig.report.run_report import format_run_summary
from photrig.report.run_result import ModelScores


def test_agreement_is_independent_of_the_scale_of_a_reference():
    result = build_run_result()
    rescaled = ModelScores("rescaled", 1, 3 * result.fixed_score_matrix[:, 0] + 100)
    reverse = ModelScores("reverse", 1, -result.fixed_score_matrix[:, 0])
    data = build_accuracy_section(replace(result, references=[rescaled, reverse])).data
    assert data["references"][0]["agreement"] == 1
    accepted_fraction = result.accept_bits.mean()
    assert data["references"][1]["agreement"] == pytest.approx(
        abs(2 * accepted_fraction - 1), abs=0.01
    )


def test_the_multiclass_auc_is_the_mean_of_the_class_aucs(tmp_path):
    result = replace(build_run_result(build_table_design(outputs=3)), weights=np.ones(600))
    section = build_accuracy_section(result)
    class_aucs = [roc_auc_score(result.y == k, result.fixed_score_matrix[:, k]) for k in range(3)]
    assert section.data["fixed"]["auc"] == pytest.approx(np.mean(class_aucs))
    assert list(section.data["fixed"]["auc_by_class"].values()) == pytest.approx(class_aucs)
    section.plots[0].save(tmp_path / "roc.svg")
    assert "class2" in (tmp_path / "roc.svg").read_text()


def test_a_regression_reports_the_rms_error(tmp_path):
    result = replace(
        build_run_result(build_quadratic_design().replace(data=DataOptions(target="energy"))),
        weights=np.ones(600),
    )
    section = build_accuracy_section(result)
    error = np.sqrt(np.mean((result.float_scores - result.y) ** 2))
    assert section.data["float"]["rms_error"] == pytest.approx(error)
    assert "AUC" not in format_run_summary(result)
    section.plots[0].save(tmp_path / "errors.svg")
    assert "Error in energy" in (tmp_path / "errors.svg").read_text()
