"""scikit-learn's histogram boosting beside the compact design for 700 LUTs, on the 120,000 jets.

python benchmarks/firmware/histogram_boosting.py [WORK_DIRECTORY]
"""

import sys
from pathlib import Path

from cases import load_events, split_case
from exchange import TEST
from sklearn.ensemble import HistGradientBoostingClassifier

from photrig.lowering.goal import Goal
from photrig.tables.ensemble import EnsembleTeacher
from photrig.tables.network.teacher import ThoroughTeacher
from photrig.tables.pareto_search import search_pareto_front

NAME, MAX_LUTS = "jets-120k", 700


def main(work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    X, y = load_events(NAME, work, work)
    calibration, formats, case = split_case(NAME, X, y, 0)
    trees = HistGradientBoostingClassifier(random_state=0).fit(calibration.X, calibration.y)
    test = X[case.split == TEST]
    print(f"Histogram boosting: {case.compute_metric(trees.predict_proba(test), TEST):.2%}")
    goal = Goal("compact", max_luts=MAX_LUTS, input_formats=formats)
    point = search_pareto_front(calibration, goal, EnsembleTeacher, ThoroughTeacher).selected
    accuracy = case.compute_metric(point.design.decision_function(test), TEST)
    print(f"{point.lut_count} LUTs (estimate): {accuracy:.2%}")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "build/firmware-benchmark"))
