"""`--help` with a command's options under headings, by what they are for."""

from __future__ import annotations

import click

_GENERAL = "Options"
# The flags of each section, in the order shown. Any other flag is one of the command's general options.
_SECTIONS = {
    "Reading the model": "--signature --params --saved-by --run-by --layers --schemas",
    "Preprocessing and postprocessing": "--recipe --normalizer --no-normalizer",
    "Inputs and outputs": "--outputs --input-shape --masks --state --cut-at --set --rename --layout",
    "The ONNX model": "--target --opset --float32 --dropout --optimize",
    "Gradients": "--gradient-of --wrt --wrt-parameters --feed-gradient --loss --parameters-as-inputs",
}


class SectionedCommand(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [each for each in self.get_params(ctx) if isinstance(each, click.Option)]
        rows = {each.opts[-1]: row for each in options if (row := each.get_help_record(ctx))}
        sections = {
            heading: [rows.pop(flag) for flag in flags.split() if flag in rows] for heading, flags in _SECTIONS.items()
        }
        for heading, section in {_GENERAL: list(rows.values()), **sections}.items():
            if section:
                with formatter.section(heading):
                    formatter.write_dl(section)
