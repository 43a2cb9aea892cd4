"""Gives each account one student's place, and each place to one account."""

from django.db.models import F, Q, QuerySet

from grader.assignment.students import Student, normalise_id
from grader.documents.page import student_label
from grader.errors import GraderError
from grader.jobs.offering import Offering
from grader.jobs.publishing import add_student
from grader.jobs.students import revoke_links
from grader.record.database import writing
from grader.record.members import Member
from grader.record.models.course import Enrolment, Variant, new_token
from grader.record.models.lti import Connection, Course, Seat
from grader.record.models.work import Attempt
from grader.web.drafts import draft_of
from grader.web.lti.claims import Claims
from grader.web.lti.matching import IDENTIFIERS, directory, lookalike, match


def seats_in(course: Course) -> QuerySet[Seat]:
    """In all its assignments."""
    assignments = Connection.objects.filter(course=course).values("assignment")
    return Seat.objects.filter(assignment__in=assignments, issuer=course.platform.issuer)


def take_seat(offering: Offering, course: Course, claims: Claims) -> Seat:
    """An account keeps its student, whatever later launches say. In doubt, it has none."""
    key = {"assignment": offering.key, "issuer": course.platform.issuer, "subject": claims.sub}
    seat = Seat.objects.filter(**key).select_related("enrolment").first()
    if not seat or _is_unsettled(seat):
        with writing():
            seat = Seat.objects.filter(**key).first() or Seat(**key)
            if _is_unsettled(seat):
                _settle(seat, offering, course, claims)
    if (place := seat.enrolment) and not offering.member_who_is(place.person_id):
        # Taken off the roster, but the course still has them.
        add_student(offering, Student(place.student_id), place.person_id)
    return seat


def _is_unsettled(seat: Seat) -> bool:
    """Also if the student whom it was enrolled as has since come onto the roster."""
    if not seat.enrolment:
        return seat.basis != Seat.Basis.INSTRUCTOR
    return seat.basis == Seat.Basis.NEW and seat.enrolment.is_listed


def _settle(seat: Seat, offering: Offering, course: Course, claims: Claims) -> None:
    for detail in ("name", *IDENTIFIERS):
        setattr(seat, detail, getattr(claims, detail))
    # The instructor's word holds for the whole course.
    elsewhere = seats_in(course).filter(subject=seat.subject).exclude(enrolment=None)
    confirmed = elsewhere.filter(basis=Seat.Basis.INSTRUCTOR).values_list("enrolment__person")
    place = next(filter(None, (offering.member_who_is(pk) for (pk,) in confirmed)), None)
    doubt, is_sure = "", True
    if not place:
        place, doubt, is_sure = _on_roster(seat, offering, claims)
    if doubt := doubt or _objection(seat, place, course, is_sure):
        _move(seat, None, Seat.Basis.ROSTER, doubt)
    elif place:
        _move(seat, place, Seat.Basis.ROSTER)
    else:
        known = elsewhere.first()
        _move(seat, _enrol_anew(seat, offering, known.enrolment if known else None), Seat.Basis.NEW)


def _on_roster(seat: Seat, offering: Offering, claims: Claims) -> tuple[Member | None, str, bool]:
    found = match(seat, offering, may_edit_number=claims.product == "moodle")
    if not (found.student or found.doubt):
        taken = set(_seats(offering).values_list("enrolment", flat=True))
        found = lookalike(seat, [one for pk, one in offering.listed.items() if pk not in taken])
    rows = Enrolment.objects.filter(
        pk__in=[pk for pk, s in offering.listed.items() if s is found.student]
    )
    place = next((offering.member_who_is(row.person_id) for row in rows), None)
    return place, found.doubt, found.is_corroborated


def _seats(offering: Offering) -> QuerySet[Seat]:
    return Seat.objects.filter(assignment=offering.key)


def _objection(seat: Seat, place: Member | None, course: Course, is_sure: bool) -> str:
    enrolments, people = zip(*place.enrolments, strict=True) if place else ((), ())
    if seat.enrolment:
        is_same = seat.enrolment_id in enrolments
        return "" if is_same else "It was enrolled under an id that is now someone else's."
    if not place:
        return ""
    in_course = Q(pk__in=seats_in(course), enrolment__person__in=people)
    holders = Seat.objects.filter(Q(enrolment__in=enrolments) | in_course)
    if holders.exclude(issuer=seat.issuer, subject=seat.subject).exists():
        return f"Another account is already {student_label(place.student)}."
    has_work = draft_of(place) or Attempt.objects.filter(enrolment__in=enrolments).exists()
    if has_work and not is_sure:
        return f"{student_label(place.student)} has work already, and only one identifier fits."
    return ""


def _enrol_anew(seat: Seat, offering: Offering, elsewhere: Enrolment | None = None) -> Member:
    """Under the kind of id that the roster uses, so that a newer roster finds them again.

    An account that has a place in another of the course's assignments is that person.
    """
    enrolled = Enrolment.objects.filter(assignment=offering.pk)

    def is_unlike_roster(kind: str) -> bool:
        same = {f"{kind}__iexact": F("enrolment__student_id")}
        return not _seats(offering).filter(basis=Seat.Basis.ROSTER, **same).exists()

    def is_free(student: Student) -> bool:
        has_data = Variant.objects.filter(draw__assignment=offering.pk, seeded_as=student.key)
        is_taken = has_data.exists() or enrolled.filter(student_id__iexact=student.id).exists()
        return student.file_name == student.id and not (
            is_taken or student.key in directory(offering)
        )

    if elsewhere and enrolled.filter(person=elsewhere.person_id).exists():
        elsewhere = None
    ids = [getattr(seat, kind) for kind in sorted(IDENTIFIERS, key=is_unlike_roster)]
    own = map(Student, [elsewhere.student_id, *ids] if elsewhere else ids)
    chosen = next(filter(is_free, own), Student(f"lti-{new_token()[:12]}"))
    person = elsewhere.person_id if elsewhere else None
    return add_student(offering, Student(chosen.id, seat.name, seat.email), person)


def _move(seat: Seat, place: Member | None, basis: Seat.Basis, doubt: str = "") -> None:
    if seat.enrolment and not (place and seat.enrolment_id in dict(place.enrolments)):
        revoke_links(seat.enrolment.person)  # Ends the account's session as that student.
    seat.enrolment = Enrolment.objects.get(pk=place.enrolment) if place else None
    seat.basis, seat.doubt = basis, doubt
    seat.save()


def decide(offering: Offering, number: int, action: str, student_id: str) -> None:
    """The instructor's word on a seat: `release` it, enrol it as `new`, or give it a student."""
    with writing():
        if not (seat := _seats(offering).filter(pk=number).first()):
            raise GraderError("That account is not in this assignment.")
        if action == "release":
            was = f" from {seat.enrolment.student_id}" if seat.enrolment else ""
            _move(seat, None, Seat.Basis.INSTRUCTOR, f"An instructor unmatched it{was}.")
        elif seat.enrolment:
            raise GraderError(f"That account is already {seat.enrolment.student_id}.")
        else:
            place = _enrol_anew(seat, offering) if action == "new" else _free(offering, student_id)
            _move(seat, place, Seat.Basis.INSTRUCTOR)


def _free(offering: Offering, student_id: str) -> Member:
    places = {member.student.key: member for member in offering.members()}
    if not (place := places.get(normalise_id(student_id))):
        raise GraderError(f"No student has the id '{student_id}'.")
    if Seat.objects.filter(enrolment__in=list(dict(place.enrolments))).exists():
        raise GraderError(f"Another account is {place.student.id}. Unmatch it first.")
    return place
