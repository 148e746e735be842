import pytest

from regbook.authoring.delivery.address import BRANCH, Address
from regbook.authoring.delivery.branch import Branch
from tests.authoring.site.tiny_course import git
from tests.book.conftest import build

__all__ = ["build"]


@pytest.fixture(scope="session")
def published(build, tmp_path_factory):
    """A clone of the branch that `regbook publish` makes of the built book."""
    repository, clone = tmp_path_factory.mktemp("repository"), tmp_path_factory.mktemp("published")
    git(repository, "init")
    branch = Branch(repository)
    branch.prepare(Address())
    branch.write(build / "html")
    git(clone, "clone", "--branch", BRANCH, repository, ".")
    return clone
