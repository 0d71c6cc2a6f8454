"""Finds the OpenCL runtimes that pip or conda installed, which the system's ICD loader does not know."""

import ctypes
import functools
import os
import site
import sys
import warnings
from pathlib import Path

from . import _core


def _library_of(icd_file: Path, prefix: Path) -> Path | None:
    # Intel's wheel names the folder of the machine that built it, so only the file's name counts.
    name = Path(os.fsdecode(icd_file.read_bytes()).strip()).name
    places = (icd_file.parent, prefix / "lib", prefix / "lib" / "intel-ocl-cpu")
    return next(((place / name).resolve() for place in places if (place / name).is_file()), None)


def _loads(library: Path) -> bool:
    try:
        ctypes.CDLL(str(library))
    except OSError as error:
        warnings.warn(f"clsignal cannot load the OpenCL runtime {library}: {error}", RuntimeWarning, stacklevel=1)
        return False
    return True


@functools.cache
def register() -> None:
    """Adds the environment's runtimes to the system's, unless OCL_ICD_VENDORS has chosen the runtimes."""
    if os.environ.get("OCL_ICD_VENDORS"):
        return
    prefixes = [Path(sys.prefix)] + ([Path(site.getuserbase())] if site.ENABLE_USER_SITE else [])
    folders = [(prefix / "etc" / "OpenCL" / "vendors", prefix) for prefix in prefixes]
    folders += [(Path(entry) / "pyopencl" / ".libs", prefixes[0]) for entry in sys.path if entry]
    found = (_library_of(icd, prefix) for folder, prefix in folders for icd in sorted(folder.glob("*.icd")))
    _core.add_runtimes([str(library) for library in found if library and _loads(library)])
