"""The record's tables. After a change, run `django-admin makemigrations` on `record.settings`."""

from grader.record.models import course, lti, site, work

__all__ = ["course", "lti", "site", "work"]
