"""Django's settings, from the few things that an instructor chooses."""

from typing import Any
from urllib.parse import urlsplit

from grader.errors import GraderError

DATABASE_VARIABLE = "GRADER_DATABASE_URL"
LOOPBACK = ("127.0.0.1", "localhost", "::1")
MAX_FORM_BYTES = 1_000_000
MAX_UPLOAD_BYTES = 50_000_000

FIXED: dict[str, Any] = {
    "ROOT_URLCONF": "grader.web.urls",
    "MIDDLEWARE": [
        "grader.web.middleware.guard",
        "django.middleware.security.SecurityMiddleware",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
    ],
    "SESSION_COOKIE_AGE": 14 * 24 * 3600,
    "SESSION_EXPIRE_AT_BROWSER_CLOSE": True,
    "CSRF_COOKIE_HTTPONLY": True,
    "CSRF_FAILURE_VIEW": "grader.web.views.errors.stale_form",
    "DATA_UPLOAD_MAX_MEMORY_SIZE": MAX_FORM_BYTES,
    "DATA_UPLOAD_MAX_NUMBER_FIELDS": 10_000,
}
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"timed": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "timed"}},
    "loggers": {
        "django": {"handlers": ["stderr"], "level": "ERROR"},
        "django.security": {"level": "CRITICAL"},
        "grader": {"handlers": ["stderr"], "level": "WARNING"},
    },
}


def site_address(base_url: str) -> str:
    """The scheme, host and port, with no slash after them."""
    try:
        url = urlsplit(base_url.strip())
        is_usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        is_usable = False
    if not is_usable or url.path.strip("/") or url.query or url.fragment or url.username:
        raise GraderError(
            f"'{base_url}' is not a site's address. Give the start of it alone, such as "
            "https://stats.example.edu or http://127.0.0.1:8000."
        )
    return f"{url.scheme}://{url.netloc.lower()}"


def for_address(host: str, base_url: str) -> dict[str, Any]:
    is_https = base_url.startswith("https:")
    names = [*LOOPBACK, urlsplit(base_url).hostname or host]
    return {
        "BASE_URL": base_url,
        "ALLOWED_HOSTS": [f"[{name}]" if ":" in name else name for name in names]
        if base_url or host in LOOPBACK
        else ["*"],
        "CSRF_TRUSTED_ORIGINS": [base_url] if base_url else [],
        "CSRF_COOKIE_SECURE": is_https,
        "SESSION_COOKIE_SECURE": is_https,
    }
