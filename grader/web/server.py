"""Runs a site under granian."""

import gc
import logging
import multiprocessing
import os
import socket
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from wsgiref.types import WSGIApplication

from django.contrib.sessions.backends.db import SessionStore
from django.db import DatabaseError
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from grader.errors import GraderError
from grader.jobs.backup import keep_daily_backup
from grader.record.folder import RecordFolder
from grader.web.gateway import gateway
from grader.web.startup import close_site, open_site
lazy from grader.web.lti import background

_WAITING_THREADS = 512
_CONNECTIONS = 4096
_ANY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_tidying = threading.Lock()
_log = logging.getLogger(__name__)


def serve(
    configs: Sequence[Path],
    *,
    host: str,
    port: int,
    base_url: str = "",
    database: str = "",
    workers: int = 1,
    ready: Callable[[str], None],
) -> None:
    """Until interrupted. `ready` is given the site's address once it answers."""
    address = free_address(host, port)
    opening = partial(open_site, configs, database=database, host=host, base_url=base_url)
    site = opening()
    for note in (note for offering in site.offerings for note in offering.notes):
        _log.warning(note)
    close_site()
    local = _ANY_ADDRESS.get(address, address)
    url = base_url or f"http://{f'[{local}]' if ':' in local else local}:{port}"
    announce = partial(_when_listening, local, port, partial(ready, url.rstrip("/")))
    for job in (announce, background.run, partial(_hourly, site.folder)):
        threading.Thread(target=job, daemon=True).start()
    Granian(
        "grader",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        workers=workers,
        blocking_threads=_WAITING_THREADS,
        blocking_threads_idle_timeout=600,
        backlog=_CONNECTIONS,
        backpressure=_CONNECTIONS,
        backpressure_timeout=10_000,
        respawn_failed_workers=True,
        # An idle browser's open connection holds up stopping for this long.
        workers_kill_timeout=2,
        log_level=LogLevels.error,
    ).serve(target_loader=partial(_application, opening), wrap_loader=False)
    _tidy(site.folder)


def _hourly(folder: RecordFolder) -> None:
    while True:
        _tidy(folder)
        time.sleep(3600)


def _tidy(folder: RecordFolder) -> None:
    with _tidying:
        try:
            SessionStore.clear_expired()
            for warning in keep_daily_backup(folder):
                _log.warning(warning)
        except DatabaseError:
            _log.exception("Today's backup could not be made.")
        close_site()


def free_address(host: str, port: int) -> str:
    """Granian would share a port with another granian, and send each half of the requests."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return str(probe.getsockname()[0])
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0].rstrip(".")
        raise GraderError(
            f"Cannot listen on {host}, port {port}: {reason}. Choose another --port or --host."
        ) from None


def _when_listening(host: str, port: int, then: Callable[[], None]) -> None:
    while True:
        try:
            socket.create_connection((host, port), timeout=1).close()
        except OSError:
            time.sleep(0.05)
        else:
            return then()


def _application(opening: Callable[[], object]) -> WSGIApplication:
    """Runs in each worker process."""
    threading.Thread(target=_end_with_parent, daemon=True).start()
    opening()
    import_module("grader.web.urls")
    # A full collection over all that was imported would stall a request.
    gc.freeze()
    return gateway()


def _end_with_parent() -> None:
    """A worker that outlived a killed server would keep its port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
