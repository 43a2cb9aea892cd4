"""Commands for the website."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from grader.cli.common import warn
from grader.web.settings import DATABASE_VARIABLE, LOOPBACK, site_address
lazy from grader.jobs.students import find_person, revoke_links
lazy from grader.web import server
lazy from grader.web.links import links_csv
lazy from grader.web.passwords import new_password, remove_instructor, set_password
lazy from grader.web.site import Site
lazy from grader.web.startup import close_site, open_site

configs_option = click.option(
    "--config",
    "configs",
    type=click.Path(path_type=Path),
    multiple=True,
    default=["config.yaml"],
    show_default=True,
    help="An assignment's config file. Repeat it for several assignments of one course.",
)


def site_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Gives a command `configs` and `database`."""
    database = click.option(
        "--database",
        metavar="URL",
        envvar=DATABASE_VARIABLE,
        show_envvar=True,
        default="",
        help="A PostgreSQL URL, in place of SQLite. The course remembers it.",
    )
    return configs_option(database(command))


def site_for_command(configs: tuple[Path, ...], database: str, base_url: str = "") -> Site:
    click.get_current_context().call_on_close(close_site)
    site = open_site(configs, database=database, base_url=base_url)
    warn(note for offering in site.offerings for note in offering.notes)
    return site


@click.command()
@site_options
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--base-url", metavar="URL", default="", help="The site's address behind a proxy.")
@click.option(
    "--workers", type=click.IntRange(1, 64), default=2, show_default=True, help="Server processes."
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
    offerings = site_for_command(configs, database, base_url).offerings
    for person in [find_person(who, offerings[0].pk) for who in revoke]:
        revoke_links(person)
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
    site_for_command(configs, database)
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
