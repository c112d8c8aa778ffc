"""A disk that fills up, and files that a failed write must leave alone."""

import contextlib

ROOM = 32
EARLIER = b"the earlier file"


@contextlib.contextmanager
def small_disk():
    """Let no file of this process, or of one that it starts, grow past ROOM bytes."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (ROOM, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def earlier_files(folder, names):
    for name in names:
        (folder / name).write_bytes(EARLIER)


def assert_untouched(folder, names):
    """Check that the folder holds the earlier files and nothing else, hidden or not."""
    found = {file.name: file.read_bytes() for file in folder.iterdir()}
    assert found == dict.fromkeys(names, EARLIER)
