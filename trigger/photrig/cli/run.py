"""`photrig run`."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from photrig.backends.identifiers import DEFAULT_NAME
from photrig.cli.command_line import format_command_line
from photrig.cli.data import add_data_options
from photrig.cli.export import add_hls_options
from photrig.cli.firmware import add_elements_option, add_firmware_options
from photrig.cli.fit import add_model_options
from photrig.cli.quantize import add_quantization_options
from photrig.cli.rate import add_rate_options
from photrig.cli.target import add_budget_options


@click.command()
@click.option(
    "--out", "output_directory", required=True, metavar="DIR", help="The output directory."
)
@add_data_options
@add_model_options
@click.option(
    "--from-model",
    metavar="MODEL",
    help="Use this saved, Keras, ONNX or XGBoost model, and train none.",
)
@add_quantization_options
@add_rate_options
@add_budget_options
@add_firmware_options("hls, but rtl for --form compact")
@add_elements_option
@add_hls_options
@click.option("--name", default=DEFAULT_NAME, show_default=True, help="The top level's name.")
@click.option("--rtl", is_flag=True, help="Also write Verilog and VHDL, and simulate them.")
@click.option("--yosys", is_flag=True, help="Also synthesise the Verilog with Yosys.")
@click.option("--vendor", is_flag=True, help="Also build the judged firmware with AMD's tools.")
@click.option("--references/--no-references", default=True, help="Compare with the kernel SVMs.")
@click.option("--curve/--no-curve", default=True, help="Compare with a quick compact search.")
def command(output_directory: str, firmware: str | None, **options: Any) -> None:
    """Train, quantize, export to HLS, verify every bit and report.

    Without DATA, it runs on the embedded sample of top and QCD jets.
    """
    from photrig.backends.request import Request
    from photrig.flow.budget import count_object_slots

    request_fields = {field.name for field in fields(Request)} & options.keys()
    request = Request(
        target=options["goal"].target,
        objects=count_object_slots(options["top"], options["budget"]),
        **{name: options.pop(name) for name in request_fields},
    )

    from photrig.flow.run import Job, run
    from photrig.report.run_report import format_run_summary
    from photrig.verify.results import compute_exit_status

    job = Job(firmware=request, firmware_kind=firmware, command=format_command_line(), **options)
    result = run(job, output_directory)
    report_path = Path(output_directory, "report.html")
    click.echo(f"\n{format_run_summary(result)}\n\nThe report is {report_path}")
    verification_status = compute_exit_status(
        result.verification.values(), require_all_tools=job.rtl
    )
    raise click.exceptions.Exit(verification_status or int(result.assessment.should_fail_run))
