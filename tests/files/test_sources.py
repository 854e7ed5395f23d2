"""Files that are packed, or at an address."""

import gzip
import http.server
import ssl
import threading
import zipfile

import pytest
import trustme

import ols_widgets as ols
from ols_widgets.errors import AmbiguousFile
from ols_widgets.files import options, source

TABLE = b"x;y\n1,5;20\n2,5;10\n"
CLEAN = {"x": [1.5, 2.5], "y": [20, 10]}


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, raw in members.items():
            archive.writestr(name, raw)
    return path


@pytest.fixture
def small_limit(monkeypatch):
    for module in (options, source):
        monkeypatch.setattr(module, "MOST_BYTES", 1000)


def test_a_zip_with_one_table(tmp_path, workbook):
    extras = {"data/": "", "__MACOSX/data/._a.csv": "?", "README.txt": "Hello", "guide.pdf": "?"}
    book = workbook(data=[["x", "y"], [1.5, 20], [2.5, 10]]).read_bytes()
    for table in ({"data/a.csv": TABLE}, {"a.xlsx": book}):
        assert ols.read(zipped(tmp_path / "a.zip", extras | table)).to_dict("list") == CLEAN
    with pytest.raises(ols.DataError, match="no table"):
        ols.read(zipped(tmp_path / "a.zip", extras))


def test_a_zip_with_several_tables(tmp_path):
    path = zipped(tmp_path / "a.zip", {"a.csv": "z\n1\n2\n", "b.csv": TABLE})
    with pytest.raises(AmbiguousFile, match=r"member='a\.csv'") as asked:
        ols.read(path)
    assert [list(ols.read(path, **a)) for a in asked.value.answers.values()] == [["z"], ["x", "y"]]


def test_the_limit_holds_for_what_is_unpacked(tmp_path, small_limit):
    (tmp_path / "a.rds").write_bytes(gzip.compress(TABLE * 100))
    for path in (tmp_path / "a.rds", zipped(tmp_path / "a.zip", {"a.csv": TABLE * 100})):
        with pytest.raises(ols.DataError, match="the limit is"):
            ols.read(path)


def test_a_damaged_archive(tmp_path):
    for whole in (gzip.compress(TABLE), zipped(tmp_path / "a.zip", {"a.csv": TABLE}).read_bytes()):
        (tmp_path / "cut").write_bytes(whole[:-10])
        with pytest.raises(ols.DataError, match="damaged"):
            ols.read(tmp_path / "cut")


class Files(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        replies = {
            "/my%20data.csv?raw=1": (200, {}, TABLE),
            "/moved": (302, {"Location": "/my%20data.csv?raw=1"}, b""),
            "/to-http": (302, {"Location": f"http://127.0.0.1:{self.server.server_port}/"}, b""),
            "/page": (200, {}, b"<!DOCTYPE html><p>1,2"),
            "/cut": (200, {"Content-Length": "900"}, TABLE),
            "/declared": (200, {"Content-Length": "2000"}, b""),
            "/long": (200, {}, TABLE * 100),
        }
        status, headers, body = replies.get(self.path, (404, {}, b""))
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def site(tmp_path, monkeypatch):
    """The address of a server on this computer, whose certificate is trusted."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), Files) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"https://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("path", ["/my data.csv?raw=1", "/my%20data.csv?raw=1", "/moved"])
def test_an_address(site, path):
    assert ols.read(site + path).to_dict("list") == CLEAN


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/absent.csv", r"absent\.csv.*404"),
        ("/page", "not a CSV"),
        ("/cut", "broke off"),
        ("/declared", "the limit is"),
        ("/long", "the limit is"),
        ("/to-http", "cannot be downloaded"),
    ],
)
def test_an_address_that_gives_no_table(site, small_limit, path, message):
    with pytest.raises(ols.DataError, match=message):
        ols.read(site + path)


def test_only_trusted_https_is_opened(site, monkeypatch, tmp_path):
    (tmp_path / "a.csv").write_bytes(TABLE)
    for address in (site.replace("https", "http") + "/moved", (tmp_path / "a.csv").as_uri()):
        with pytest.raises(ols.DataError, match="must start with https"):
            ols.read(address)
    trustme.CA().cert_pem.write_to_path(tmp_path / "authority.pem")
    with pytest.raises(ols.DataError, match="certificate"):
        ols.read(site + "/moved")
