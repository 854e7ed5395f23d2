"""A plain web host for the built book, for the tests and the benchmarks.

Like GitHub Pages, it serves under a sub-path, compresses, and lets files be cached for ten minutes.
"""

import gzip
import mimetypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

PREFIX = "/courses/econometrics/"
_PACKED_ALREADY = (".zip", ".png")


class StaticHost(ThreadingHTTPServer):
    """`sent` lists each path that was asked for, with the bytes of its answer.

    A file whose name is in `missing` is not found. While `is_open` is clear, Python's files wait.
    A host that is not `well_set_up` knows no type for .wasm, and lets nothing be cached.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.url = folder, f"http://127.0.0.1:{self.server_port}{PREFIX}"
        self.is_open = threading.Event()
        self._line = threading.Lock()
        self.reset()

    def reset(self) -> None:
        self.sent: list[tuple[str, int]] = []
        self.missing: set[str] = set()
        self.well_set_up, self.megabits = True, float("inf")
        self.is_open.set()

    def wait_for_line(self, size: int) -> None:
        """All answers share one line, of so many `megabits` a second."""
        with self._line:
            time.sleep(size * 8e-6 / self.megabits)


@cache
def _compressed(file: Path) -> bytes:
    return gzip.compress(file.read_bytes(), 6)


class _Handler(BaseHTTPRequestHandler):
    server: StaticHost

    def do_GET(self) -> None:
        host, path = self.server, urlsplit(self.path).path
        file = host.folder / (path.removeprefix(PREFIX) or "index.html")
        is_ours = path.startswith(PREFIX) and file.resolve().is_relative_to(host.folder.resolve())
        if not (is_ours and file.is_file()) or file.name in host.missing:
            host.sent.append((path, 0))
            self.send_error(404)
            return
        if file.parent.name.startswith("python-"):
            host.is_open.wait()
        is_packed = file.suffix in _PACKED_ALREADY
        body = file.read_bytes() if is_packed else _compressed(file)
        host.sent.append((path, len(body)))
        kind = mimetypes.guess_type(file)[0] if host.well_set_up or file.suffix != ".wasm" else None
        with suppress(ConnectionError):  # The browser may have left.
            self.send_response(200)
            self.send_header("Content-Type", kind or "application/octet-stream")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "max-age=600" if host.well_set_up else "no-store")
            if not is_packed:
                self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            for start in range(0, len(body), 2**16):
                piece = body[start : start + 2**16]
                host.wait_for_line(len(piece))
                self.wfile.write(piece)

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def hosting(folder: Path) -> Iterator[StaticHost]:
    with StaticHost(folder) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.is_open.set()
            host.shutdown()
