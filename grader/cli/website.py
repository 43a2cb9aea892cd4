"""Commands for the website."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from grader.cli.common import warn
from grader.errors import GraderError, did_you_mean
from grader.plurals import count_of
from grader.web.settings import DATABASE_VARIABLE, LOOPBACK, site_address
lazy from grader.assignment.students import normalise_id
lazy from grader.web import server
lazy from grader.web.backup import back_up, restore_backup
lazy from grader.web.enrolment import enrolments, replace_link
lazy from grader.web.links import links_csv
lazy from grader.web.passwords import new_password, remove_instructor, set_password
lazy from grader.web.startup import open_site


def site_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Gives a command `configs` and `database`."""
    configs = click.option(
        "--config",
        "configs",
        type=click.Path(path_type=Path),
        multiple=True,
        default=["config.yaml"],
        show_default=True,
        help="An assignment's config file. Repeat it for several assignments on one site.",
    )
    database = click.option(
        "--database",
        metavar="URL",
        envvar=DATABASE_VARIABLE,
        show_envvar=True,
        default="",
        help="A PostgreSQL URL, in place of SQLite. The site remembers it.",
    )
    return configs(database(command))


@click.command()
@site_options
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--base-url", metavar="URL", default="", help="The site's address behind a proxy.")
@click.option(
    "--workers", type=click.IntRange(1, 64), default=1, show_default=True, help="Server processes."
)
def serve(
    configs: tuple[Path, ...], database: str, port: int, host: str, base_url: str, workers: int
) -> None:
    """Run the website, where students answer and get feedback."""

    def ready(url: str) -> None:
        click.echo(
            f"Serving at {url} (Ctrl+C stops it).\n"
            f"  Students' links:  grader links --base-url {url}\n"
            "  Your own sign-in: grader instructor"
        )

    if host not in LOOPBACK and not base_url.startswith("https:"):
        warn(["Without HTTPS, others on the network can read links and passwords in transit."])
    server.serve(
        configs,
        host=host,
        port=port,
        base_url=base_url,
        database=database,
        workers=workers,
        ready=ready,
    )


@click.command()
@site_options
@click.option("--base-url", metavar="URL", required=True, help="Where students reach the site.")
@click.option(
    "--revoke", metavar="ID", multiple=True, help="Replace this student's link, and sign them out."
)
def links(configs: tuple[Path, ...], database: str, base_url: str, revoke: tuple[str, ...]) -> None:
    """Print each student's personal sign-in link, as CSV."""
    offerings = open_site(configs, database=database, base_url=base_url).offerings
    everyone = [row for offering in offerings for row in enrolments(offering)]
    keys, revoked = {row.key for row in everyone}, set(map(normalise_id, revoke))
    for stranger in revoked - keys:
        raise GraderError(f"'{stranger}' is not on the roster.{did_you_mean(stranger, keys)}")
    for row in everyone:
        if row.key in revoked:
            replace_link(row)
    click.echo(links_csv(offerings, site_address(base_url)), nl=False)


@click.command()
@click.argument("name", default="instructor")
@site_options
@click.option("--choose", is_flag=True, help="Type a password, in place of getting a random one.")
@click.option("--remove", is_flag=True, help="Take this instructor's sign-in away.")
def instructor(
    name: str, configs: tuple[Path, ...], database: str, choose: bool, remove: bool
) -> None:
    """Give an instructor a new password for the website."""
    open_site(configs, database=database)
    if remove:
        remove_instructor(name)
        click.echo(f"{name} can no longer sign in.")
        return
    if choose:
        password = click.prompt("Password", hide_input=True, confirmation_prompt=True)
    else:
        password = new_password()
    set_password(name, password)
    click.echo(f"Sign in at /instructor/ on your site.\n  Name:     {name}")
    if not choose:
        click.echo(f"  Password: {password}\nIt is not shown again. Run this again for a new one.")


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path, dir_okay=False))
@site_options
def backup(file: Path | None, configs: tuple[Path, ...], database: str) -> None:
    """Save the website's work to one file, even while it runs."""
    path, attempts = back_up(configs, file, database)
    saved = count_of(attempts, "attempt")
    click.echo(f"Saved {saved} to {path}. Keep it private: it holds every link.")


@click.command()
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False, exists=True))
@site_options
def restore(file: Path, configs: tuple[Path, ...], database: str) -> None:
    """Fill a new website from a backup."""
    restored = count_of(restore_backup(configs, file, database), "attempt")
    click.echo(f"Restored {restored}. Links work again.")
