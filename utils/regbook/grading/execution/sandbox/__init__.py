"""Confine a forked process for good: Landlock for files, seccomp for everything else, rlimits for size."""

import site
import sys
import sysconfig
from pathlib import Path

from regbook.errors import RegbookError
from regbook.grading.execution.job import Limits
from regbook.grading.execution.sandbox import landlock
from regbook.locations import BOOK, PACKAGE, TABLES

# Shared libraries, time zones, fonts, and what libraries read to count cores and memory.
_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/zoneinfo", "/etc/localtime", "/usr/share/fonts", "/etc/mime.types", "/dev/urandom"),
    *(
        "/sys/devices/system/cpu",
        "/sys/fs/cgroup",
        "/proc/cpuinfo",
        "/proc/meminfo",
        "/proc/stat",
        "/proc/self",
    ),
)


def require_sandbox() -> None:
    if reason := _why_unavailable():
        raise RegbookError(
            f"Students' code cannot be confined here: {reason}. Grade on Linux 5.13 or later, or pass "
            "--no-sandbox if you trust the code with everything that you can read and write."
        )


def library_folders() -> list[Path]:
    """The folders of installed packages that this Python imports from."""
    candidates = [*site.getsitepackages(), site.getusersitepackages(), *sys.path]
    installed = [path for path in candidates if Path(path).name in ("site-packages", "dist-packages")]
    return [Path(path) for path in dict.fromkeys(installed) if path in sys.path]


def confine(scratch: Path, data_files: list[Path], secrets: list[Path], limits: Limits) -> None:
    import resource

    from regbook.grading.execution.sandbox import seccomp

    in_use = int(Path("/proc/self/statm").read_text("ascii").split()[0]) * resource.getpagesize()
    for kind, most in (
        (resource.RLIMIT_AS, in_use + limits.memory),
        (resource.RLIMIT_FSIZE, limits.file_size),
        (resource.RLIMIT_NOFILE, 64),
        (resource.RLIMIT_CORE, 0),
    ):
        _, hard = resource.getrlimit(kind)
        lowered = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(kind, (lowered, lowered))

    python = [Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib")]
    conda = [Path(sys.base_prefix, name) for name in ("lib", "share/zoneinfo", "fonts")]
    tables = [path for path in TABLES.iterdir() if ".csv" in path.suffixes]
    landlock.restrict(
        readable=[*map(Path, _SYSTEM), *python, *conda, *library_folders(), PACKAGE, *tables, *data_files],
        writable=[scratch, Path("/dev/null")],
        secrets=[BOOK, scratch.parent, *secrets],
    )
    seccomp.restrict()


def _why_unavailable() -> str | None:
    if sys.platform != "linux":
        return "this is not Linux"
    if landlock.abi_version() < 1:
        return "this kernel lacks Landlock, or has it turned off"
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, RuntimeError, OSError):
        return "the system library libseccomp is missing"
    return None
