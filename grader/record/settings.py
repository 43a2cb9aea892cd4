"""Django's settings for the record. The website adds its own."""

INSTALLED_APPS = ["grader.record", "django.contrib.sessions"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
BASE_URL = ""
"""`--base-url`, once a site is open."""
USE_I18N = False
TIME_ZONE = None
"""Leaves the process in the machine's own zone. Stored times are UTC regardless."""
