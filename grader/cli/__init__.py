"""The command line."""

import errno
import gc
import io
import os
import sys
from importlib import import_module

import click

from grader.errors import GraderError

# In the order of the help page. Each module imports its job only when the command runs.
_COMMANDS = {
    "demo": "demo.demo",
    "init": "setting.init",
    "list": "authoring.list_bank",
    "preview": "authoring.preview",
    "check": "authoring.check",
    "generate": "setting.generate",
    "export": "lms.export",
    "grade": "grading.grade",
    "explain": "grading.explain",
    "written": "written.written",
    "imports": "grading.imports",
    "withdraw": "grading.withdraw",
    "history": "people.history",
    "students": "people.students",
    "deliver": "lms.deliver",
    "solve": "solve.solve",
    "serve": "website.serve",
    "links": "website.links",
    "instructor": "website.instructor",
    "backup": "keeping.backup",
    "restore": "keeping.restore",
    "copy-course": "keeping.copy",
    "lti": "lti.lti",
    "schema": "authoring.schema",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, name = _COMMANDS[cmd_name].split(".")
        command: click.Command = getattr(import_module(f"grader.cli.{module}"), name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except GraderError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise click.ClickException("The disk is full. Free some space.") from None
            if error.filename is None:
                raise
            raise click.ClickException(f"{error.filename}: {error.strerror}.") from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="regression-grader")
def cli() -> None:
    """Personal data, fair marks and feedback that teaches, for simple linear regression.

    Try `grader demo`. For your own class: init, generate, then grade.
    """


def main() -> None:
    # No matrix here is large enough to share out, and starting the threads takes time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Jobs make many small objects and few cycles, so frequent collections only cost time.
    gc.set_threshold(200_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Redirected output on Windows would otherwise fail on a name, or on α.
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        cli(prog_name="grader")
    finally:
        gc.freeze()  # Skips a last collection.
