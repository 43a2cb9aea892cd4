"""`killing.py MOMENT ARGUMENT...` runs a command, and kills itself outright at the moment.

That is just before the first SQL statement, or change to a file, which matches the pattern.
"""

import os
import re
import signal
import sys

from django.db.backends.signals import connection_created

from grader.cli import main

MOMENT = re.compile(sys.argv.pop(1), re.DOTALL)


def check(step):
    if MOMENT.search(step):
        os.kill(os.getpid(), signal.SIGKILL)


def before_sql(execute, sql, values, *more):
    check(f"{sql} {values}")
    return execute(sql, values, *more)


def before_file(event, arguments):
    if event in ("os.remove", "os.rename", "os.rmdir"):
        check(f"{event} {arguments}")


def watch(connection, **_):
    connection.execute_wrappers.append(before_sql)


connection_created.connect(watch)
sys.addaudithook(before_file)
main()
