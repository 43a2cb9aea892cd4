"""Commands that connect the website to a learning system."""

from pathlib import Path

import click

from grader.cli.website import site_for_command, site_options
from grader.errors import GraderError
lazy from grader.web.lti import courses, platforms
lazy from grader.web.lti.courses import remove_platform
lazy from grader.web.lti.overview import status_lines
lazy from grader.web.lti.platforms import check_address, tool_settings
lazy from grader.web.lti.signing import own_keys
lazy from grader.web.settings import site_address

_MOODLE_PAGES = {"auth_url": "auth.php", "token_url": "token.php", "keys_url": "certs.php"}
_issuer_option = click.option(
    "--issuer", required=True, metavar="URL", help="Also called the platform ID."
)
_client_option = click.option("--client-id", required=True, metavar="ID")


@click.group()
def lti() -> None:
    """Connect the website to a learning system (LTI 1.3).

    In order: settings, register, connect.
    """


@lti.command()
@site_options
@click.option("--base-url", metavar="URL", required=True, help="Where students reach the site.")
def settings(configs: tuple[Path, ...], database: str, base_url: str) -> None:
    """Print what to enter in the learning system, with the public key."""
    address = site_address(base_url)
    site_for_command(configs, database)
    check_address(address)
    click.echo("Add an LTI 1.3 tool to the learning system, with:\n")
    for label, value in tool_settings(address).items():
        click.echo(f"  {label:38}{value}")
    click.echo(
        "\nTurn on deep linking and grades (Assignment and Grade Services), and share names and\n"
        "e-mail addresses. If it asks for a public key in place of the keyset URL:\n\n"
        f"{own_keys().public_pem.strip()}\n\n"
        "It then shows a client id and a deployment id. Give those to `grader lti register`."
    )


@lti.command()
@_issuer_option
@_client_option
@click.option(
    "--deployment", "deployments", required=True, multiple=True, metavar="ID", help="Repeatable."
)
@click.option("--moodle", is_flag=True, help="Work out the next three from the issuer.")
@click.option("--auth-url", metavar="URL", help="The authentication request (OIDC) address.")
@click.option("--token-url", metavar="URL", help="The access token address.")
@click.option("--keys-url", metavar="URL", help="The public keyset (JWKS) address.")
@click.option("--token-audience", default="", metavar="URL", help="If it is not the token address.")
@site_options
def register(
    configs: tuple[Path, ...],
    database: str,
    issuer: str,
    client_id: str,
    deployments: tuple[str, ...],
    moodle: bool,
    **given: str | None,
) -> None:
    """Trust a learning system's launches. Run it again to change the details."""
    issuer = issuer.strip().rstrip("/") if moodle else issuer.strip()
    urls = {name: url.strip() for name, url in given.items() if url}
    if moodle:
        urls = {name: f"{issuer}/mod/lti/{page}" for name, page in _MOODLE_PAGES.items()} | urls
    if missing := [f"--{name.replace('_', '-')}" for name in _MOODLE_PAGES if name not in urls]:
        raise GraderError(f"Give {', '.join(missing)} as the learning system shows, or --moodle.")
    site_for_command(configs, database)
    platforms.register(issuer, client_id.strip(), [each.strip() for each in deployments], **urls)
    click.echo(
        f"Registered {issuer}. With `grader serve` running, add the tool to your course and\n"
        "select its content. The page gives a number for `grader lti connect`."
    )


@lti.command()
@click.argument("course")
@site_options
def connect(course: str, configs: tuple[Path, ...], database: str) -> None:
    """Give an assignment to a course, by the number that the course showed."""
    assignments = [offering.key for offering in site_for_command(configs, database).offerings]
    chosen = courses.connect(course, assignments)
    click.echo(
        f"Connected {', '.join(assignments)} to {chosen.title} ({chosen.instructor}).\n"
        "Its instructors can now select it as content, and see its work and its key."
    )


@lti.command()
@site_options
def disconnect(configs: tuple[Path, ...], database: str) -> None:
    """Take an assignment from its course. Students' work is kept."""
    assignments = [offering.key for offering in site_for_command(configs, database).offerings]
    courses.disconnect(assignments)
    click.echo(f"No course opens {', '.join(assignments)} now, and no marks are sent.")


@lti.command()
@_issuer_option
@_client_option
@site_options
def remove(issuer: str, client_id: str, configs: tuple[Path, ...], database: str) -> None:
    """Stop trusting a learning system, and disconnect its courses."""
    site_for_command(configs, database)
    remove_platform(issuer, client_id)
    click.echo(f"Removed {issuer}. Students' work is kept.")


@lti.command()
@site_options
def status(configs: tuple[Path, ...], database: str) -> None:
    """List registrations, courses, and the marks that have not been sent."""
    offerings = site_for_command(configs, database).offerings
    click.echo("\n".join(status_lines(offerings)))
