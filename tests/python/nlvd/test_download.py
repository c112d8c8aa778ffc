"""Every call gives --from, or the --url of a server that the test starts on loopback."""

import gzip
import hashlib
import io
import signal
import subprocess
import sys
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from support import CHECKOUT
from support.command import run_twinbench
from twinbench import InputError
from twinbench.nlvd import _download, nlvd_dataset
from twinbench.nlvd._download import install_from_file, install_from_url

SAMPLE = CHECKOUT / "shared" / "sample" / "nlvd" / "annotations" / "vg_v1"
FILES = {path.name: path.read_bytes() for path in SAMPLE.glob("*.json")}
REGIONS = "test_region_description.json"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def packed(files, kind="gz"):
    """Return an archive. A str in place of a file's bytes makes a link to that path."""
    buffer = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        return buffer.getvalue()
    with tarfile.open(fileobj=buffer, mode=f"w:{kind}") as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            if isinstance(data, str):
                info.type, info.linkname, data = tarfile.SYMTYPE, data, b""
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


ARCHIVE = packed({f"vg_v1/{name}": data for name, data in FILES.items()})


def content(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.set()
        route = self.path[1:]
        moved = {"moved": "/whole", "to-file": (SAMPLE / REGIONS).as_uri()}.get(route)
        self.send_response(302 if moved else 404 if route == "gone" else 200)
        body = b"<!DOCTYPE html><p>For sale" if route == "page" else ARCHIVE
        if moved:
            self.send_header("Location", moved)
        elif "unsized" not in route:
            self.send_header("Content-Length", str(1 << 40 if route == "huge" else len(body)))
        self.end_headers()
        if not moved and route not in ("gone", "huge"):
            self.wfile.write(body[:500] if route.endswith(("cut", "stall")) else body)
        if route == "stall":
            self.server.released.wait(30)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.url = f"http://127.0.0.1:{httpd.server_port}"
        httpd.asked, httpd.released = threading.Event(), threading.Event()
        threading.Thread(target=httpd.serve_forever, args=(0.01,)).start()
        yield httpd
        httpd.released.set()
        httpd.shutdown()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "my données" / "annotations" / "vg_v1"


@pytest.fixture
def install(tmp_path, folder):
    def from_bytes(data):
        (tmp_path / "archive").write_bytes(data)
        return install_from_file(tmp_path / "archive", folder)

    return from_bytes


def test_the_command_installs_what_the_dataset_opens(server, folder):
    root = folder.parents[1]
    done = run_twinbench("download", "vg_v1", "--url", f"{server.url}/moved", "--root", root)
    assert (done.returncode, done.stdout) == (0, f"{folder}\n")
    assert hashlib.sha256(ARCHIVE).hexdigest() in done.stderr
    assert content(folder) == FILES
    assert list(folder.parent.iterdir()) == [folder]
    assert nlvd_dataset("vg_v1", "test", root).image_ids


def test_a_server_need_not_state_the_length(server, folder):
    install_from_url(f"{server.url}/unsized", folder)
    assert content(folder) == FILES


@pytest.mark.parametrize(
    ("route", "words"),
    [
        ("cut", "cut after 500 of"),
        ("unsized-cut", "cut short"),
        ("stall", "timed out"),
        ("gone", "status 404"),
        ("to-file", "status 302"),
        ("page", "web page"),
        ("huge", "larger than 8 GiB"),
    ],
)
def test_a_failed_download_leaves_nothing(server, tmp_path, folder, monkeypatch, route, words):
    if route == "stall":
        monkeypatch.setattr(_download, "_SILENCE_SECONDS", 0.2)
    with pytest.raises(InputError, match=words):
        install_from_url(f"{server.url}/{route}", folder)
    assert not any(tmp_path.iterdir())


@posix_only
def test_ctrl_c_leaves_nothing(server, tmp_path):
    words = ["download", "vg_v1", "--url", f"{server.url}/stall", "--root", tmp_path]
    # A test run in the background passes on an ignored SIGINT.
    code = (
        "import signal, twinbench.cli as c; "
        "signal.signal(signal.SIGINT, signal.default_int_handler); c.main()"
    )
    with subprocess.Popen([sys.executable, "-c", code, *words], stderr=subprocess.PIPE) as process:
        assert server.asked.wait(30)
        assert any(tmp_path.iterdir())
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate(timeout=30)[1]
    assert process.returncode != 0
    assert not any(tmp_path.iterdir())


@posix_only
@pytest.mark.parametrize("room", [100, len(ARCHIVE) + 1], ids=["fetching", "unpacking"])
def test_a_full_disk_leaves_nothing(server, tmp_path, room):
    words = ["download", "vg_v1", "--url", f"{server.url}/whole", "--root", tmp_path]
    code = (
        "import resource, twinbench.cli as c; "
        f"resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room})); c.main()"
    )
    command = [sys.executable, "-B", "-c", code, *words]
    done = subprocess.run(command, capture_output=True, check=False)
    assert done.returncode == 2
    assert b"Cannot write" in done.stderr
    assert not any(tmp_path.iterdir())


def test_existing_annotations_are_refused_before_any_request(server, folder):
    folder.mkdir(parents=True)
    (folder / REGIONS).write_bytes(b"mine")
    with pytest.raises(InputError, match="already exists"):
        install_from_url(f"{server.url}/whole", folder)
    assert content(folder) == {REGIONS: b"mine"}
    assert not server.asked.is_set()


def test_usage_errors(server, tmp_path):
    for words, advice in [
        (["coco", "--url", server.url], "Only vg_v1"),
        (["vg_v1", "--url", server.url, "--from", "a.tar"], "not both"),
        (["vg_v1", "--url", "a.tar"], "use --from"),
        (["vg_v1", "--from", tmp_path / "a.tar"], "There is no file"),
    ]:
        done = run_twinbench("download", *words, "--root", tmp_path)
        assert done.returncode == 2
        assert advice in done.stderr
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("kind", ["gz", "bz2", "xz", "", "zip"])
@pytest.mark.parametrize("prefix", ["", "./a/annotations/vg_v1/", "../../../", "data\\"])
def test_files_are_found_wherever_they_lie(install, tmp_path, folder, kind, prefix):
    litter = {f"__MACOSX/._{REGIONS}": b"x", "../run.sh": b"x", "link": "..", "link/a": b"x"}
    copy = {f"again/{REGIONS}": FILES[REGIONS]}
    folder.mkdir(parents=True)
    install(packed(litter | {prefix + n.upper(): data for n, data in FILES.items()} | copy, kind))
    assert content(folder) == FILES
    assert sum(path.is_file() for path in tmp_path.rglob("*")) == len(FILES) + 1


def test_missing_parts_are_named(install):
    installed = install(packed({"region_description.json": b"{}", "level1_im2p.mat": b"x"}))
    assert installed.lacking == ["subset_splits", "level2_im2p"]


TWO_MEMBERS = packed({REGIONS: b"{}", "freq.json": b"{}"}, "")
REFUSED = {
    "no annotations": packed({"region_descriptions.json": b"[]"}),
    "is a link": packed({REGIONS: "elsewhere"}),
    "which differ": packed({f"a/{REGIONS}": b"1", f"b/{REGIONS}": b"2"}),
    "cut short or damaged": ARCHIVE[:-8] + bytes(8),
    "end is missing": TWO_MEMBERS[:1024],
    "header is unreadable": TWO_MEMBERS[:1024] + b"?" + TWO_MEMBERS[1025:],
    "header of more than 1 MiB": packed({"a" * (2 << 20): b""}),
    "no tar or zip": gzip.compress(b"{}"),
}


@pytest.mark.parametrize("words", REFUSED)
def test_unsound_archives_leave_nothing(install, folder, words):
    with pytest.raises(InputError, match=words):
        install(REFUSED[words])
    assert not folder.parents[1].exists()


@pytest.mark.parametrize("kind", ["gz", "zip"])
@pytest.mark.parametrize("limit", ["MOST_MEMBERS", "MOST_UNPACKED_BYTES", "MOST_ARCHIVE_BYTES"])
def test_limits(install, monkeypatch, kind, limit):
    monkeypatch.setattr(_download, limit, 2)
    with pytest.raises(InputError, match="which is the limit"):
        install(packed(FILES, kind))


def test_a_huge_member_is_refused_from_its_header(install):
    info = tarfile.TarInfo("passed-over.bin")
    info.size = 1 << 30
    with pytest.raises(InputError, match="times its size"):
        install(gzip.compress(info.tobuf()))


@pytest.mark.parametrize("kind", ["gz", "bz2", "xz", "zip"])
def test_a_damaged_archive_is_refused_or_gives_the_true_bytes(tmp_path, kind):
    files = {REGIONS: FILES[REGIONS][:2000], "freq.json": b"{}"}
    sound, random, refused = packed(files, kind), np.random.default_rng(5), 0
    for trial in range(60):
        data = bytearray(sound)
        data[random.integers(len(data))] ^= int(random.integers(1, 256))
        (tmp_path / "archive").write_bytes(
            data[: random.integers(len(data))] if trial % 3 else data
        )
        try:
            install_from_file(tmp_path / "archive", tmp_path / str(trial))
        except InputError:
            refused += 1
        else:
            assert content(tmp_path / str(trial)).items() <= files.items()
    assert refused >= 40
