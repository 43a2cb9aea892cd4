"""The course's record: people, what they were handed, what they handed in, and its marks.

Importing this package starts Django's ORM, with no database until `database.opened` gives it one.
"""

from django.apps import apps
from django.conf import settings as django_settings

from grader.errors import GraderError
from grader.record.settings import DEFAULT_AUTO_FIELD, INSTALLED_APPS, TIME_ZONE, USE_I18N

if not django_settings.configured:
    django_settings.configure(
        INSTALLED_APPS=INSTALLED_APPS,
        DEFAULT_AUTO_FIELD=DEFAULT_AUTO_FIELD,
        TIME_ZONE=TIME_ZONE,
        USE_I18N=USE_I18N,
    )
    apps.populate(INSTALLED_APPS)
elif __name__ not in django_settings.INSTALLED_APPS:
    raise GraderError(
        "The course's record cannot be opened inside another Django project. Run this in a process "
        "of its own, or use `grader.draw` and `grader.mark`, which need no record."
    )
