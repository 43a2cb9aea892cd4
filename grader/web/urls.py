"""Every address of the site."""

from django.urls import URLPattern, URLResolver, include, path

from grader.web.pages import asset
from grader.web.views import entrance, errors, instructor, one_student, practice, student, written

_STUDENT = "a/<slug:assignment>/"
_CLASS = "instructor/a/<slug:assignment>/"

urlpatterns: list[URLPattern | URLResolver] = [
    path(_STUDENT, student.work_page, name="work"),
    path(f"{_STUDENT}draft", student.draft, name="draft"),
    path(f"{_STUDENT}attempts/<int:number>", student.attempt_page, name="attempt"),
    path(f"{_STUDENT}finish", student.finish, name="finish"),
    path(f"{_STUDENT}practice/", practice.choose, name="practices"),
    path(f"{_STUDENT}practice/<slug:problem>/", practice.practise, name="practice"),
    path(f"{_STUDENT}practice/<slug:problem>/<slug:draw>", practice.practise, name="draw"),
    path("", entrance.home, name="home"),
    path("sign-in", entrance.link, name="link"),
    path("sign-out", entrance.sign_out, name="sign-out"),
    path("assets/<str:name>", asset, name="asset"),
    path("instructor/", entrance.instructor_sign_in, name="instructor-sign-in"),
    path(_CLASS, instructor.class_page, name="class"),
    path(f"{_CLASS}close", instructor.close, name="close"),
    path(f"{_CLASS}students/", instructor.students_page, name="students"),
    path(f"{_CLASS}students/<int:number>/", one_student.student_page, name="student"),
    path(f"{_CLASS}written/", written.written_page, name="written"),
    path(f"{_CLASS}written/queue", written.queue_page, name="queue"),
    path(f"{_CLASS}files/", instructor.files_page, name="files"),
    path(f"{_CLASS}files/<str:name>", instructor.table, name="table"),
    path("", include("grader.web.lti.urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.fault
