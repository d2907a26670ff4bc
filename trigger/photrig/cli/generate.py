"""The `photrig generate` commands."""

from pathlib import Path

import click

_add_output_option = click.option(
    "--out",
    "output_path",
    required=True,
    type=click.Path(path_type=Path),
    help="An event file, such as jets.parquet.",
)
_add_seed_option = click.option("--seed", default=0, show_default=True, type=click.IntRange(min=0))


@click.group("generate")
def command() -> None:
    """Simulate a labelled sample with Pythia 8."""


@command.command("jets")
@_add_output_option
@click.option("--jets", "row_count", default=36_000, show_default=True, help="Jets of all classes.")
@click.option("--classes", default="g,q,t", show_default=True, help="Any of g, q, w, z and t.")
@click.option(
    "--particles",
    "particle_count",
    default=0,
    metavar="N",
    help="Add the list columns particle_pt, particle_eta_rel and particle_phi_rel, with each jet's "
    "N leading particles.",
)
@_add_seed_option
def write_jets(
    output_path: Path, row_count: int, classes: str, particle_count: int, seed: int
) -> None:
    """1 TeV jets with 16 substructure features. The defaults reproduce the embedded sample."""
    from photrig.events.generators.samples import generate_jets

    generate_jets(output_path, row_count, classes.split(","), seed, particle_count)


@command.command("tth")
@_add_output_option
@click.option("--events", "row_count", default=10_000, show_default=True, help="Selected events.")
@_add_seed_option
def write_tth(output_path: Path, row_count: int, seed: int) -> None:
    """ttH with H to two photons, and its background, with the kernel paper's 23 variables."""
    from photrig.events.generators.samples import generate_tth

    generate_tth(output_path, row_count, seed)
