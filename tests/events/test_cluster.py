import os
import signal
import socket
import subprocess
import sys

import numpy as np
import pytest
from cli_runner import run_cli
from designs import build_quadratic_design
from distributed import LocalCluster
from event_files import generate_toy_columns, open_event_files, read_events, write_events

from photrig import progress
from photrig.errors import InputError
from photrig.events import cluster
from photrig.events.dataset import open_dataset
from photrig.events.options import DataOptions, DataRequest
from photrig.flow import fit

FILE_COUNT = 12


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    directory = tmp_path_factory.mktemp("files")
    for seed in range(FILE_COUNT):
        write_events(
            directory / f"{seed:02}.{'parquet' if seed % 2 else 'csv'}",
            generate_toy_columns(500, seed),
        )
    return directory / "*"


@pytest.fixture(scope="module")
def two_workers():
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    ) as local_cluster:
        yield local_cluster


@pytest.fixture
def killed_pids(two_workers, monkeypatch):
    """Kill a worker halfway through fitting or emulation. The list receives its process ID."""
    pids = []

    def track_and_kill(results, description, total):
        for index, result in enumerate(results):
            if description in ("Fitting", "Emulating") and index == FILE_COUNT // 2 and not pids:
                pids.append(two_workers.workers[0].pid)
                os.kill(pids[0], signal.SIGKILL)
            yield result

    two_workers.wait_for_workers(2)
    monkeypatch.setattr(progress, "track_progress", track_and_kill)
    return pids


def test_emulation_survives_a_killed_worker(files, two_workers, tmp_path, request):
    build_quadratic_design(features=3).save(tmp_path / "d.json")
    arguments = (
        "emulate",
        tmp_path / "d.json",
        files,
        "--features",
        "mass/9999,width,tracks",
        "--skip-range-check=mass/9999,width,tracks",
        "--out",
    )
    assert run_cli(*arguments, tmp_path / "local.csv").exit_code == 0
    killed_pids = request.getfixturevalue("killed_pids")
    result = run_cli(
        *arguments, tmp_path / "dask.csv", "--scheduler", two_workers.scheduler_address
    )
    assert (result.exit_code, len(killed_pids)) == (0, 1)
    assert (tmp_path / "dask.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()


def test_fit_survives_a_killed_worker(files, two_workers, monkeypatch, request):
    monkeypatch.setattr(fit, "_SAMPLE_VALUES", 16 * 1000)
    expected = fit.fit_model(open_event_files(files, chunk_size=123), readout="logistic")
    killed_pids = request.getfixturevalue("killed_pids")
    with cluster.using(two_workers):
        actual = fit.fit_model(open_event_files(files), readout="logistic")
    assert len(killed_pids) == 1
    assert actual.standardiser_ == expected.standardiser_
    assert actual.coef_ == pytest.approx(expected.coef_, abs=1e-8)


def test_tasks_run_on_workers_and_input_errors_propagate(two_workers, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with cluster.using(two_workers):
        assert os.getpid() not in cluster.map_items(lambda _: os.getpid(), range(4))
        with pytest.raises(InputError, match=r'^a\.csv: column "a" in row 2'):
            read_events(write_events("a.csv", {"a": [1, float("inf")], "label": [0, 1]}))


def test_workers_read_the_same_sets(two_workers, tmp_path):
    rng = np.random.default_rng(0)
    np.savez(tmp_path / "sets.npz", p=rng.random((50, 130, 16)), label=np.arange(50) % 2)
    options = DataOptions(set_features=("p",), set_size=128)
    request = DataRequest((str(tmp_path / "sets.npz"),), options)
    expected = open_dataset(request).read()
    with cluster.using(two_workers):
        actual = open_dataset(request).read()
    assert actual.X.shape == (50, 2048)
    assert (actual.X == expected.X).all()
    assert (actual.split == expected.split).all()


def test_unreachable_scheduler_is_an_input_error(files, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_TIMEOUT_SECONDS", 0.2)
    with socket.socket() as bound_socket:
        bound_socket.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{bound_socket.getsockname()[1]}"
        with cluster.using(address), pytest.raises(InputError, match="no Dask scheduler responds"):
            read_events(files)


def test_worker_with_another_version_is_rejected(files, two_workers, monkeypatch):
    monkeypatch.setattr(cluster, "_compute_source_digest", lambda: "another")
    with cluster.using(two_workers), pytest.raises(InputError, match="another version of photrig"):
        read_events(files)


def test_local_workers_block_sigint():
    # A new process, because the first cluster also starts multiprocessing's resource tracker.
    script = """
import os, signal
from photrig.events import cluster

def send_sigint(_):
    os.kill(os.getpid(), signal.SIGINT)
    return signal.sigpending()

with cluster.using(workers=2):
    assert list(cluster.map_items(send_sigint, range(4))) == [{signal.SIGINT}] * 4
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_cached_events_are_processed_on_workers_without_the_file(two_workers, tmp_path):
    path = tmp_path / "a.parquet"
    with cluster.using(two_workers):
        data = open_event_files(
            write_events(path, generate_toy_columns(600)), cut="tracks > 5", chunk_size=100
        )
        data.read(600)
        path.unlink()
        results = list(data.include_rejected_rows().map(lambda events: (os.getpid(), len(events))))
    assert os.getpid() not in dict(results)
    assert [row_count for _, row_count in results] == [100] * 6
