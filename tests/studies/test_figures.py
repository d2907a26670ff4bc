from dataclasses import replace

from matplotlib.figure import Figure

from photrig.studies.figures import LineFigure
from photrig.studies.kinds import QelmKind
from photrig.studies.results import StudyResult, StudyRun, StudyScore


def test_line_against_a_measured_column_has_one_point_per_setting():
    results = [
        StudyResult(
            StudyRun(QelmKind(depth=depth), 50, None, seed),
            0,
            StudyScore({"auc": seed, "path_mm": path_mm}),
        )
        for depth, path_lengths in ((1, (10, 20)), (2, (30, 50)))
        for seed, path_mm in enumerate(path_lengths)
    ]
    axes = Figure().subplots()
    LineFigure(name="path", x="path_mm", y="auc", along="depth").draw(results, axes)
    assert axes.get_legend_handles_labels()[1] == ["qelm"]
    assert axes.lines[0].get_xydata().tolist() == [[15, 0.5], [40, 0.5]]


def test_large_legend_fits_the_figure_without_overlapping_the_axes(tmp_path):
    models = [
        QelmKind("histogram", "logistic", shots=10**k, loss=0.25, noise=0.125) for k in range(12)
    ]
    results = [
        StudyResult(StudyRun(model, 50, None, 0), 0, StudyScore({"accuracy": 1}))
        for model in models
    ]
    plot, boxes = LineFigure(name="long").build_plot(results), []

    def draw_and_record_boxes(axes):
        plot.draw(axes)
        artists = axes.figure, axes, axes.get_legend()
        axes.figure.canvas.mpl_connect(
            "draw_event", lambda _: boxes.append([p.get_window_extent().frozen() for p in artists])
        )

    replace(plot, draw=draw_and_record_boxes).save(tmp_path / "long.png")
    figure_box, axes_box, legend_box = boxes[-1]
    assert all(figure_box.contains(*corner) for corner in legend_box.corners())
    assert not legend_box.overlaps(axes_box)
    assert axes_box.height > 0.6 * axes_box.width
