"""Say which back ends work here, and how to get the others."""

from __future__ import annotations

import platform
from importlib.metadata import version

from twinbench.core import catalog
from twinbench.core.paths import SCRIPTS
from twinbench.kernels import backends, cuda


def doctor() -> str:
    """Return a few lines that say which back ends work here, and how to get the others.

    The last names the folder of the stand-ins for the benchmarks' published scripts.
    ``print(twinbench.doctor())`` shows what the command ``twinbench doctor`` does.
    """
    lines = [
        f"twinbench {catalog.common()['version']} on Python {platform.python_version()}, "
        f"cores: {backends.core_count()}"
    ]
    for backend in reversed(backends.BACKENDS):
        obstacle = backends.obstacle(backend)
        verdict = f"no   {obstacle}" if obstacle else f"yes  {_detail(backend)}"
        lines.append(f"{backend:<9} {verdict}")
    lines.append(f"Stand-ins for the published scripts: {SCRIPTS}")
    return "\n".join(lines)


def _detail(backend: str) -> str:
    if backend == "portable":
        return f"NumPy {version('numpy')} and pykdtree {version('pykdtree')}"
    return cuda.device_name() if backend == "cuda" else str(backends.native().simd())
