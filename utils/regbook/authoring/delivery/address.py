"""Where the course is published, and the paths within the published site."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from regbook.authoring.delivery.book_config import book_setting
from regbook.errors import RegbookError

BRANCH = "gh-pages"

# Only the owner and the name are taken, so a token in a remote's URL goes no further.
_GITHUB = re.compile(
    r"(?:\w+://)?(?:[^/]*@)?(?:www\.|ssh\.)?github\.com(?::\d+(?=/.+/))?[:/]([\w-]+/[\w.-]+?)(?:\.git)?/?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Address:
    site: str | None = None
    """The site's URL, with no trailing slash."""
    repository: str | None = None
    """OWNER/NAME on GitHub."""

    def url(self, path: str) -> str | None:
        return self.site and f"{self.site}/{quote(path)}"

    def colab(self, path: str) -> str | None:
        return self.repository and (
            f"https://colab.research.google.com/github/{self.repository}/blob/{BRANCH}/{quote(path)}"
        )

    def binder(self, path: str) -> str | None:
        return self.repository and (
            f"https://mybinder.org/v2/gh/{self.repository}/{BRANCH}?labpath={quote(path, safe='')}"
        )


def find_address(root: Path) -> Address:
    """Read `repository.url` in _config.yml, or else the remote `origin`. `html.baseurl` moves the site."""
    config_file = root / "_config.yml"
    setting = str(book_setting(root, "repository", "url") or "")
    site = str(book_setting(root, "html", "baseurl") or "")

    repository = github_repository(setting or remote_url(root, "origin"))
    if setting and not repository:
        raise RegbookError(
            f"{config_file}: repository.url must read https://github.com/OWNER/NAME. "
            "For a site that is not on GitHub, remove it and set html.baseurl."
        )
    if site and not re.fullmatch(r"https?://\S+", site):
        raise RegbookError(f"{config_file}: html.baseurl must be a whole URL, starting with https://.")
    if repository and not site:
        owner, name = repository.split("/")
        host = f"{owner.lower()}.github.io"
        site = f"https://{host}" if name.lower() == host else f"https://{host}/{name}"
    return Address(site.rstrip("/") if site else None, repository)


def github_repository(url: str) -> str | None:
    match = _GITHUB.fullmatch(url.strip())
    return match[1] if match else None


def remote_url(root: Path, remote: str) -> str:
    """The remote's URL or "". A repository further up is another project, whose address is not ours."""
    if not (root / ".git").exists():
        return ""
    command = ["git", "-C", str(root), "config", "--get", f"remote.{remote}.url"]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False).stdout.strip()
