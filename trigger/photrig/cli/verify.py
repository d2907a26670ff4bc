"""photrig verify"""

from typing import Any

import click

from photrig.backends.target import Target
from photrig.cli.export import add_interface_options, add_vector_options
from photrig.cli.options import add_list_option
from photrig.cli.target import add_target_options
from photrig.events.options import DataRequest
from photrig.verify.registry import list_verifiers


@click.command()
@click.argument("path", metavar="design.json")
@add_list_option(
    "--backends", "A,B", f"Any of {', '.join(list_verifiers())}.  [default: all that can run]"
)
@click.option("--hls-project", metavar="DIR", help="Check this exported project, not a new one.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@add_interface_options
@add_vector_options
@add_target_options
def command(
    path: str,
    backends: tuple[str, ...] | None,
    hls_project: str | None,
    as_json: bool,
    target: Target,
    data: DataRequest,
    events: int,
    codes: bool,
    **interface: Any,
) -> None:
    """Compare every output bit of the back ends with the emulator."""
    from photrig.design.design import Design
    from photrig.flow.vector_inputs import read_vector_inputs
    from photrig.flow.verify import verify
    from photrig.report.section import format_section_summaries, format_sections_json
    from photrig.report.verification import build_verification_section
    from photrig.verify.results import compute_exit_status

    design = Design.load(path)
    inputs = read_vector_inputs(design, data, events, codes=codes)
    results = verify(
        design,
        **inputs,
        backends=backends or None,
        hls_project=hls_project,
        target=target,
        **interface,
    )
    format_sections = format_sections_json if as_json else format_section_summaries
    click.echo(format_sections([build_verification_section(results)]))
    requested = [results[name] for name in backends or (["hls"] if hls_project else [])]
    raise click.exceptions.Exit(compute_exit_status(results.values(), requested=requested))
