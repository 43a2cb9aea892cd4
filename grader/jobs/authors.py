"""Who is credited with what a command enters."""

import getpass


def this_user() -> str:
    try:
        return getpass.getuser()
    except OSError:
        return "the command line"
