"""Install the vg_v1 annotations from the web or from a local archive."""

from __future__ import annotations

import hashlib
import http.client
import urllib.error
import urllib.request
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from twinbench.core.errors import InputError
from twinbench.core.progress import progress
from twinbench.formats.files import require_file
from twinbench.nlvd._archive import require_small_archive, unpack_annotations
from twinbench.nlvd._new_folder import new_folder

_SILENCE_SECONDS = 60
_PIECE_BYTES = 1 << 16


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
