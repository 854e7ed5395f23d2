"""Build the live book into build/book."""

import argparse
import sys
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from book.build import OUTPUT, build
from book.tools import BuildError


def serve() -> None:
    handler = partial(SimpleHTTPRequestHandler, directory=OUTPUT)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, suppress(KeyboardInterrupt):
        print(
            f"Read it at http://127.0.0.1:{server.server_port}/ and stop with Ctrl-C.", flush=True
        )
        server.serve_forever()


parser = argparse.ArgumentParser(prog="python run.py book", description=__doc__)
parser.add_argument("--serve", action="store_true", help="then serve it, to this computer alone")
parser.add_argument("-q", "--quiet", action="store_true", help="print errors only")
options = parser.parse_args()
try:
    remarks = build()
except BuildError as error:
    sys.exit(str(error))
if not options.quiet:
    print(*remarks, f"The book is in {OUTPUT}.", sep="\n")
if options.serve:
    serve()
