import numpy as np
from event_files import generate_toy_columns, read_events, write_events

from photrig.flow.reference_models import fit_reference_models
from photrig.metrics.roc import auc


def test_reference_scores_are_independent_of_other_test_events(tmp_path):
    events = read_events(
        write_events(tmp_path / "events.csv", generate_toy_columns()), label="label"
    )
    development, test = events.development, events.test
    references = fit_reference_models(development, test, seed=0)
    assert [reference.name for reference in references] == ["Quantum-kernel SVM", "RBF SVM"]
    for reference, subset_reference in zip(
        references, fit_reference_models(development, test[:9], 0), strict=True
    ):
        assert reference.training_event_count == len(development)
        assert auc(test.y, reference.scores) > 0.72
        np.testing.assert_allclose(subset_reference.scores, reference.scores[:9], atol=1e-9)
