"""Starts the worker. Any Python can read this file, so that an old one can say what it is."""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 9):  # noqa: UP036
        sys.exit("This is Python " + sys.version.split()[0] + ", and workflows need 3.9 or later.")

    from icode_worker.server import serve

    serve()
