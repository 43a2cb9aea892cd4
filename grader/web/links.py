"""Students' personal links."""

from collections.abc import Iterable

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from grader.jobs.offering import Offering
from grader.jobs.students import links_of
from grader.lms.delivery import mail_merge
from grader.record.members import Member


def base_url(request: HttpRequest) -> str:
    return str(settings.BASE_URL) or f"{request.scheme}://{request.get_host()}"


def links(base_url: str, members: Iterable[Member]) -> dict[str, Member]:
    """Each person's link, once. The token is in the query, which error logs leave out."""
    people, start = {member.person: member for member in members}, base_url + reverse("link")
    tokens = links_of(list(people))
    return {f"{start}?key={tokens[person]}": member for person, member in people.items()}


def link(base_url: str, member: Member) -> str:
    return next(iter(links(base_url, [member])))


def links_csv(offerings: Iterable[Offering], base_url: str) -> str:
    everyone = links(base_url, (member for each in offerings for member in each.members()))
    return mail_merge({address: member.student for address, member in everyone.items()})
