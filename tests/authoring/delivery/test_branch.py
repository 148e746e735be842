import pytest

from regbook.authoring.delivery.address import Address
from regbook.authoring.delivery.branch import Branch
from regbook.authoring.delivery.folders import mirror
from regbook.authoring.delivery.student_wheel import WHEEL_PATH
from regbook.errors import RegbookError
from tests.authoring.site.tiny_course import contents, git


@pytest.fixture
def root(tmp_path):
    git(tmp_path, "init", "--bare", "remote.git")
    git(tmp_path, "clone", "remote.git", "course")
    git(tmp_path / "course", "commit", "--allow-empty", "-m", "Start")
    return tmp_path / "course"


def publish(root, files, remote=None, address=None):
    site = root.parent / "site"
    mirror(site, files)
    branch = Branch(root, remote)
    branch.prepare(address or Address())
    branch.write(site)
    if remote:
        branch.push()
    return branch


def published(root):
    return set(git(root.parent / "remote.git", "ls-tree", "-r", "--name-only", "gh-pages").split("\n"))


def test_work_in_progress_is_not_touched_and_nothing_is_sent_unasked(root):
    (root / "staged.md").write_bytes(b"one")
    git(root, "add", "staged.md")
    (root / "staged.md").write_bytes(b"two")
    before = contents(root)
    publish(root, {"index.html": b"hi"})
    assert before.items() <= contents(root).items()
    assert git(root, "status", "--porcelain") == "AM staged.md"
    assert git(root, "show", "gh-pages:index.html") == "hi"
    assert git(root, "ls-remote", "origin") == ""


def test_the_users_git_settings_do_not_alter_the_site(root):
    git(root, "config", "core.autocrlf", "true")
    (root / ".git/info/exclude").write_text("*.csv\n", encoding="utf-8")
    publish(root, {"é.csv": b"a\r\nb"})
    assert git(root, "cat-file", "-s", "gh-pages:é.csv") == "4"
    assert git(root, "ls-tree", "gh-pages", "binder/postBuild").startswith("100755")


def test_a_withdrawn_page_leaves_no_history_but_old_wheels_and_the_domain_stay(root):
    publish(root, {"solution.html": b"", "package/old.whl": b"", "CNAME": b"example.org"}, "origin")
    git(root, "branch", "-D", "gh-pages")  # As in a fresh clone.
    publish(root, {"index.html": b""}, "origin")
    assert {"index.html", "package/old.whl", "CNAME", ".nojekyll"} <= published(root)
    assert "solution.html" not in published(root)
    assert git(root.parent / "remote.git", "rev-list", "--count", "gh-pages") == "1"


def test_a_changed_wheel_of_the_same_version_is_noticed(root):
    noticed = [
        publish(root, {WHEEL_PATH: wheel}).package_changed_unannounced() for wheel in (b"a", b"a", b"b")
    ]
    assert noticed == [False, False, True]


@pytest.mark.parametrize("command", [("branch", "gh-pages"), ("push", "origin", "HEAD:refs/heads/gh-pages")])
def test_somebody_elses_branch_is_not_erased(root, command):
    git(root, *command)
    with pytest.raises(RegbookError, match="not made by regbook"):
        publish(root, {"index.html": b""}, "origin")


def test_a_checked_out_branch_is_not_moved(root):
    publish(root, {"index.html": b""})
    git(root, "worktree", "add", "../preview", "gh-pages")
    with pytest.raises(RegbookError, match="checked out"):
        publish(root, {"other.html": b""})


def test_it_does_not_push_where_the_buttons_do_not_lead(root):
    git(root, "remote", "add", "private", "https://github.com/ada/masters")
    git(root, "config", f"url.{root.parent / 'remote.git'}.insteadOf", "https://github.com/ada/masters")
    with pytest.raises(RegbookError, match="is ada/masters, but the buttons would lead to ada/book"):
        publish(root, {}, "private", Address("https://ada.github.io/book", "ada/book"))


def test_a_missing_repository_or_remote_says_what_to_run(root):
    with pytest.raises(RegbookError, match="git init"):
        Branch(root.parent).prepare(Address())
    with pytest.raises(RegbookError, match="git remote add public"):
        Branch(root, "public").prepare(Address())
