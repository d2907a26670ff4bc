import logging

import click
import pytest
from cli_runner import run_cli

from photrig import InputError
from photrig.cli import emulate, generate, quantize, run
from photrig.cli.option_names import translate_parameter_names


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("`max_luts` must be at least 1, not 0", "--max-luts must be at least 1, not 0"),
        ("`random_state`, `clock_mhz`, `sample_weight`", "--seed, --clock, --weight"),
        ("`input_formats` or `signal_files`", "--input-format or --signal-file"),
        ("`output_directory`, `output_path`", "--out, --out"),
        ("`C` and `paths`", "--C and DATA"),
        ("pass `nan_is_missing`=True", "pass --missing nan"),
        ("pass `bits`=6.", "pass --bits 6."),
        ("pass `reloadable`=True, or", "pass --reloadable, or"),
        ("`references`=False, `rtl`=False", "--no-references, no --rtl"),
        ('pass `form`="compact"', "pass --form compact"),
        ('`label`="a `bits`" or `label`=True', '--label "a `bits`" or --label True'),
        ('`cut` is "`bits` > 0", so `bits`', '--cut is "`bits` > 0", so --bits'),
        ('a 5" disk\n`bits` "x"', 'a 5" disk\n--bits "x"'),
        ("`no_such_name`=True, `p T`, bits", "`no_such_name`=True, `p T`, bits"),
    ],
)
def test_parameter_names_become_options(message, expected):
    assert translate_parameter_names(message, [run.command]) == expected


def test_first_command_takes_precedence():
    assert translate_parameter_names("`model`", [run.command, quantize.command]) == "--model"
    assert translate_parameter_names("`model`", [quantize.command, run.command]) == "`model`"


def test_commands_are_consumed_only_until_all_names_are_resolved():
    commands = iter([emulate.command, quantize.command, run.command])
    assert translate_parameter_names("no names", commands) == "no names"
    assert translate_parameter_names("`codes` `bits`", commands) == "--codes --bits"
    assert list(commands) == [run.command]


def test_cli_translates_errors_and_log_records(monkeypatch, caplog):
    logger = logging.getLogger("photrig.example")

    def raise_error(**_):
        logger.warning("`%s` is 100%%", "event_count")
        logging.getLogger("other").warning("`seed`")
        raise InputError("`event_count` needs `max_luts`")

    option = click.Option(["--events", "event_count"])
    command = click.Command("example", params=[option], callback=raise_error)
    monkeypatch.setitem(generate.command.commands, "example", command)
    result = run_cli("generate example", expected_status=2)
    assert result.stderr == "photrig: --events needs --max-luts\n"
    logger.warning("`seed`")
    assert caplog.messages == ["--events is 100%", "`seed`", "`seed`"]
