"""Put a built site on the branch that GitHub Pages, Colab and Binder read.

The branch is one commit with no history, so a solution that is made private again is gone from it.
The commit is made from an index of its own: the working tree, the index and HEAD are not touched.
"""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from regbook.authoring.delivery.address import BRANCH, Address, github_repository, remote_url
from regbook.authoring.delivery.binder import BINDER_FILES, POST_BUILD
from regbook.authoring.delivery.student_wheel import WHEEL_FOLDER, WHEEL_PATH
from regbook.errors import RegbookError

REF = f"refs/heads/{BRANCH}"
MARKER = ".regbook"
_OWN_FILES = {
    MARKER: "`regbook publish` replaces this branch as a whole. Edit the course, not these files.\n",
    ".nojekyll": "",  # Or GitHub Pages would drop _static and _images.
    **BINDER_FILES,
}
# Notebooks that were downloaded earlier name the earlier wheels. GitHub keeps a custom domain in CNAME.
_KEPT = (WHEEL_FOLDER, "CNAME")


@dataclass
class Branch:
    root: Path
    remote: str | None = None
    """Where to push. With None, nothing leaves this machine."""

    def prepare(self, address: Address) -> None:
        """Refuse early, before the build, whatever would stop or spoil the publication."""
        if not (self.root / ".git").exists():
            raise RegbookError(f"{self.root} is not a git repository. Run `git init` there first.")
        if f"branch {REF}" in self._git("worktree", "list", "--porcelain").splitlines():
            raise RegbookError(f"The branch {BRANCH} is checked out. Switch to another branch first.")
        self._local = self._own_commit(REF, "this repository")
        self._pushed = self._fetch(self.remote, address) if self.remote else ""
        self._previous = self._pushed or self._local

    def write(self, site: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            index = {"GIT_INDEX_FILE": str(Path(scratch, "index"))}
            kept = self._git("ls-tree", "-r", "-z", self._previous, "--", *_KEPT) if self._previous else ""
            self._git(
                "update-index", "-z", "--index-info", text=kept + self._entries(site), environment=index
            )
            tree = self._git("write-tree", environment=index)
        # A fixed author: the site needs no git identity, and publishes nobody's e-mail address.
        author = {
            f"GIT_{who}_{key}": "regbook" for who in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")
        }
        commit = self._git("commit-tree", "-m", "Publish the book", tree, environment=author)
        self._git("update-ref", REF, commit, self._local)

    def push(self) -> None:
        assert self.remote
        self._git("push", f"--force-with-lease={REF}:{self._pushed}", "--", self.remote, f"{REF}:{REF}")

    def package_changed_unannounced(self) -> bool:
        """Whether a wheel was replaced by another of the same version, which no notebook would install."""
        return bool(self._previous) and bool(
            self._git("diff-tree", "-r", "--diff-filter=M", self._previous, REF, "--", WHEEL_PATH)
        )

    def _fetch(self, remote: str, address: Address) -> str:
        if not (url := remote_url(self.root, remote)):
            raise RegbookError(f"There is no remote {remote!r}. Add it with `git remote add {remote} URL`.")
        if (target := github_repository(url)) and target.lower() != (address.repository or "").lower():
            raise RegbookError(
                f"The remote {remote!r} is {target}, but the buttons would lead to "
                f"{address.repository or 'no repository'}. Choose another --remote, or set repository.url "
                f"in _config.yml to https://github.com/{target}."
            )
        if not self._git("ls-remote", "--", remote, REF):
            return ""
        self._git("fetch", "--no-tags", "--", remote, REF)
        return self._own_commit("FETCH_HEAD", f"the remote {remote!r}")

    def _own_commit(self, ref: str, where: str) -> str:
        """The commit at `ref`, or "" if there is none. Somebody else's branch is never replaced."""
        commit = self._git("rev-list", "--ignore-missing", "--max-count=1", ref, "--")
        if commit and not self._git("ls-tree", commit, "--", MARKER):
            raise RegbookError(
                f"The branch {BRANCH} in {where} was not made by regbook, and publishing would erase it. "
                "Rename or delete it first."
            )
        return commit

    def _entries(self, site: Path) -> str:
        # Hashed without filters: no line-ending, LFS or ignore rule of the user's may alter the site.
        store = ("hash-object", "-w", "--no-filters")
        paths = [path for path in sorted(site.rglob("*")) if path.is_file()]
        blobs = self._git(*store, "--stdin-paths", text="".join(f"{path.as_posix()}\n" for path in paths))
        blob_of = dict(zip((path.relative_to(site).as_posix() for path in paths), blobs.split(), strict=True))
        blob_of |= {name: self._git(*store, "--stdin", text=text) for name, text in _OWN_FILES.items()}
        return "".join(
            f"{'100755' if name == POST_BUILD else '100644'} {blob}\t{name}\0"
            for name, blob in blob_of.items()
        )

    def _git(self, *arguments: str, text: str = "", environment: dict[str, str] | None = None) -> str:
        finished = subprocess.run(
            ["git", "-C", str(self.root), *arguments],
            input=text.encode(),
            capture_output=True,
            env=os.environ | (environment or {}),
            check=False,
        )
        if finished.returncode:
            raise RegbookError(
                f"git {arguments[0]} failed:\n{finished.stderr.decode(errors='replace').strip()}"
            )
        return finished.stdout.decode().strip()
