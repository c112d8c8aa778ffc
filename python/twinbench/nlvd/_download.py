"""Install the vg_v1 annotations from the web or from a local archive."""

from __future__ import annotations

import filecmp
import hashlib
import http.client
import io
import re
import urllib.error
import urllib.request
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from twinbench.core.errors import InputError
from twinbench.core.progress import progress
from twinbench.formats.archives import Member, Rules, members
from twinbench.formats.compression import CountedFile
from twinbench.formats.files import require_file
from twinbench.nlvd._toolbox import new_folder

_SILENCE_SECONDS = 60
_PIECE_BYTES = 1 << 16

MOST_ARCHIVE_BYTES = 8 << 30
MOST_UNPACKED_BYTES = 32 << 30
MOST_MEMBERS = 10_000
MOST_HEADER_BYTES = 1 << 20

_ANNOTATION_FILE = re.compile(
    r"(((train|val|test|unused)_)?region_description|subset_splits|level[12]_im2p|freq|meteor)"
    r"\.(json|mat)"
)


@dataclass(frozen=True)
class Installed:
    """What an archive gave. `lacking` names the parts of the data set that it did not."""

    files: list[str]
    lacking: list[str]
    sha256: str


def install_from_url(url: str, folder: Path) -> Installed:
    """Create `folder` from the archive at an http or https address."""
    if not url.lower().startswith(("http://", "https://")):
        message = f"The address must start with http:// or https://; got {url!r}."
        raise InputError("download:address", f"{message} For a local archive, use --from.")
    with new_folder(folder) as draft:
        # Not in the system's temporary folder, which is often too small.
        archive = draft / "archive"
        with archive.open("xb") as file, closing(_fetch(url)) as pieces:
            file.writelines(pieces)
        installed = _unpack(archive, draft, url)
        archive.unlink()
    return installed


def install_from_file(archive: Path, folder: Path) -> Installed:
    """Create `folder` from a local archive, which is left as it is."""
    require_file(archive)
    with new_folder(folder) as draft:
        return _unpack(archive, draft, str(archive))


def _unpack(archive: Path, draft: Path, source: str) -> Installed:
    unpack_annotations(archive, draft, source)
    files = sorted(path.name for path in draft.iterdir() if path != archive)
    if not any("region_description" in name for name in files):
        raise InputError(
            "archive:noAnnotations",
            f"{source} holds no annotations, such as test_region_description.json. For raw Visual "
            "Genome files, see `twinbench nlvd import --help`.",
        )
    with archive.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    return Installed(files, _lacking(files), sha256)


def _lacking(files: list[str]) -> list[str]:
    stems = {name.partition(".")[0] for name in files}
    if "region_description.json" in files:
        regions = ["subset_splits"]
    else:
        regions = [f"{subset}_region_description" for subset in ("train", "val", "test")]
    return [stem for stem in [*regions, "level1_im2p", "level2_im2p"] if stem not in stems]


def _fetch(url: str) -> Generator[bytes, None, None]:
    """Yield the body at `url`; raise InputError unless all of it arrives."""
    try:
        with _web_opener().open(url, timeout=_SILENCE_SECONDS) as response:
            promised, received = response.length, 0
            require_small_archive(promised or 0, url)
            with progress("Downloading", promised) as advance:
                while piece := response.read1(_PIECE_BYTES):
                    received += len(piece)
                    require_small_archive(received, url)
                    advance(len(piece))
                    yield piece
        if received >= (promised or 0):
            return
        cause = f"the connection was cut after {received:,} of {promised:,} bytes"
    except InputError:
        raise
    except urllib.error.HTTPError as error:
        error.close()
        cause = f"the server answered with status {error.code}"
    except http.client.IncompleteRead:
        cause = "the connection was cut"
    except (OSError, http.client.HTTPException, ValueError) as error:
        cause = str(error.reason if isinstance(error, urllib.error.URLError) else error)
    raise InputError(
        "download:failed",
        f"Cannot download {url}: {cause}. Nothing was kept. Try again, name a mirror with --url, "
        "or give a copy of the archive with --from.",
    )


def _web_opener() -> urllib.request.OpenerDirector:
    """Return an opener that, unlike the default one, cannot be redirected to other protocols."""
    opener = urllib.request.OpenerDirector()
    opener.addheaders = [("User-Agent", "twinbench")]
    for handler in (
        urllib.request.ProxyHandler(),
        urllib.request.HTTPHandler(),
        urllib.request.HTTPSHandler(),
        urllib.request.HTTPRedirectHandler(),
        urllib.request.HTTPErrorProcessor(),
        urllib.request.HTTPDefaultErrorHandler(),
        urllib.request.UnknownHandler(),
    ):
        opener.add_handler(handler)
    return opener


def unpack_annotations(archive: Path, folder: Path, source: str) -> None:
    """Write the archive's annotation files straight into `folder`. Messages call it `source`."""
    taken: dict[str, str] = {}
    with closing(_checked_members(archive, source)) as entries:
        for member in entries:
            name = member.path.rpartition("/")[2].lower()
            if not _ANNOTATION_FILE.fullmatch(name):
                continue
            if member.is_link:
                message = f"{source}: {member.path!r} is a link or device. Pack the file itself."
                raise InputError("archive:member", message)
            if name in taken:
                _require_same(member, folder / name, taken[name], source)
            else:
                _copy(member, folder / name)
                taken[name] = member.path


def require_small_archive(size: int, source: str) -> None:
    """Refuse an archive of more than MOST_ARCHIVE_BYTES."""
    if size > MOST_ARCHIVE_BYTES:
        raise _past_limit(source, f"is larger than {MOST_ARCHIVE_BYTES >> 30} GiB")


def _checked_members(archive: Path, source: str) -> Generator[Member, None, None]:
    """Yield the members, but refuse from its header one that would pass a limit."""
    errors = partial(_past_limit, source), partial(_damaged, source)
    rules = Rules(source, MOST_UNPACKED_BYTES, MOST_HEADER_BYTES, MOST_MEMBERS, *errors)
    try:
        size, unpacked = archive.stat().st_size, 0
        require_small_archive(size, source)
        with (
            progress("Unpacking", size) as advance,
            io.BufferedReader(CountedFile(archive, advance)) as file,
        ):
            if file.peek().lstrip().lower().startswith((b"<!doctype", b"<html")):
                message = f"{source} is a web page, not an archive. Look at it in a browser."
                raise InputError("archive:damaged", message)
            for member in members(file, rules):
                unpacked += max(member.size, 0)
                rules.check_size(size, unpacked)
                yield member
    except OSError as error:
        raise InputError("file:read", f"Cannot read {source}: {error.strerror}.") from None


def _past_limit(source: str, fault: str) -> InputError:
    message = f"{source} {fault}, which is the limit. Check that it is the annotation archive."
    return InputError("archive:limit", message)


def _damaged(source: str, fault: str) -> InputError:
    message = f"{source} is cut short, damaged, or no tar or zip archive ({fault})."
    return InputError("archive:damaged", f"{message} Fetch it again.")


def _copy(member: Member, target: Path) -> None:
    with target.open("xb") as file:
        file.writelines(member.pieces)


def _require_same(member: Member, first: Path, first_path: str, source: str) -> None:
    second = first.with_name(f"{first.name}.second")
    _copy(member, second)
    filecmp.clear_cache()
    if not filecmp.cmp(first, second, shallow=False):
        raise InputError(
            "archive:member",
            f"{source} holds both {first_path!r} and {member.path!r}, which differ. Unpack it "
            "yourself and keep the set that you want.",
        )
    second.unlink()
