"""Confine a forked process for good: Landlock for files, seccomp for everything else, rlimits for size."""

import errno
import importlib
import site
import sys
import sysconfig
from functools import cache
from pathlib import Path

from regbook.errors import RegbookError
from regbook.execution.job import Limits
from regbook.execution.sandbox import landlock
from regbook.locations import BOOK, PACKAGE, TABLES

_WAY_OUT = "Or pass --no-sandbox, if you trust the code with everything that you can read and write."
_WITHOUT_LANDLOCK = {
    errno.ENOSYS: "this kernel was built without Landlock, or a container hides it. Linux has it since 5.13",
    errno.EOPNOTSUPP: "this kernel has Landlock turned off. Add `landlock` to its boot parameter `lsm=`",
    errno.EPERM: "a container or a security policy forbids Landlock. Grade outside it",
}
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
    if reason := why_unavailable():
        raise RegbookError(f"Students' code cannot be confined here: {reason}. {_WAY_OUT}")


def library_folders() -> list[Path]:
    """The folders of installed packages that this Python imports from."""
    candidates = [*site.getsitepackages(), site.getusersitepackages(), *sys.path]
    installed = [path for path in candidates if Path(path).name in ("site-packages", "dist-packages")]
    return [Path(path) for path in dict.fromkeys(installed) if path in sys.path]


def prepare() -> None:
    """Do before the forks what each of them would do alike."""
    importlib.import_module(f"{__name__}.seccomp")
    _always_readable()


@cache
def _always_readable() -> list[Path]:
    python = [Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib")]
    conda = [Path(sys.base_prefix, name) for name in ("lib", "share/zoneinfo", "fonts")]
    tables = [path for path in TABLES.iterdir() if ".csv" in path.suffixes]
    return [*map(Path, _SYSTEM), *python, *conda, *library_folders(), PACKAGE, *tables]


def confine(scratch: Path, data_files: list[Path], secrets: list[Path], limits: Limits) -> None:
    import resource

    from regbook.execution.sandbox import seccomp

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

    landlock.restrict(
        readable=[*_always_readable(), *data_files],
        writable=[scratch, Path("/dev/null")],
        secrets=[BOOK, scratch.parent, *secrets],
    )
    seccomp.restrict()
    _require_readable_libraries()


def why_unavailable() -> str | None:
    if sys.platform != "linux":
        return "this is not Linux. Grade on Linux 5.13 or later"
    try:
        landlock.abi_version()
    except OSError as error:
        return _WITHOUT_LANDLOCK.get(error.errno or 0, f"Landlock does not answer ({error.strerror})")
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, RuntimeError, OSError):
        return "the system library libseccomp is missing. Install it"
    return None


def _require_readable_libraries() -> None:
    """Landlock's rules do not hold on some file systems. Late imports would then fail as students' errors."""
    for name in ("json", "numpy", "regbook"):
        module = Path(sys.modules[name].__file__ or "")
        try:
            module.open("rb").close()
        except PermissionError:
            raise RegbookError(
                f"The sandbox cannot read Python's libraries in {module.parents[1]}. That happens on a "
                f"shared drive, such as /mnt/c under WSL. Install regbook on a Linux file system. {_WAY_OUT}"
            ) from None
