import shutil

import pytest

from regbook.marking.app import create_app
from regbook.marking.visit import MarkingSite
from tests.marking.desk import RUBRIC, Desk, set_rubric
from tests.support.grading import grade
from tests.support.notebooks import code, insert, worked
from tests.support.pages import SCRIPTED_MARKDOWN, SCRIPTED_OUTPUT

SWAPPED = 'score_model = smf.ols("hours ~ score", data=study).fit()'


@pytest.fixture(scope="session")
def graded_class(small_course, homework, tmp_path_factory):
    """Ada and Bo wrote the same and made the same mistakes. Cy needs a review, and Pat has no score."""
    works = {
        "ada": worked(
            homework,
            fit_answer=SWAPPED,
            correlation_answer="correlation = 0.3",
            cause="Keen students study more.",
        ),
        "bo": worked(
            homework,
            fit_answer=f"{SWAPPED}  # mine",
            correlation_answer="correlation = 0.1 + 0.2",
            cause="Keen students\nstudy more.",
        ),
        "cy": worked(
            homework,
            correlation_answer="correlation = 0.31",
            variance_answer="variance = float(input())",
            cause="At $50,000 the slope is $\\beta_1$, and a<b but c>d.",
        ),
        "eve": insert(worked(homework, cause=SCRIPTED_MARKDOWN), code(SCRIPTED_OUTPUT), below="cause"),
        "pat": b"%PDF-1.4",
    }
    root = tmp_path_factory.mktemp("marking") / "gradebook"
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(small_course.root)
        grade(root, works)
    set_rubric(root, RUBRIC)
    return root


@pytest.fixture
def root(graded_class, tmp_path):
    return shutil.copytree(graded_class, tmp_path / "gradebook")


@pytest.fixture(scope="session")
def application(tmp_path_factory):
    """Made once, as its templates are slow to compile. Its folder is a link, which each test points anew."""
    link = tmp_path_factory.mktemp("application") / "gradebook"
    return create_app(MarkingSite(link, {"kim-token": "Kim", "lee-token": "Lee"})), link


@pytest.fixture
def client(application, root):
    app, link = application
    link.unlink(missing_ok=True)
    link.symlink_to(root)
    return app.test_client()


@pytest.fixture
def kim(client):
    return Desk(client, "kim-token")


@pytest.fixture
def lee(client):
    return Desk(client, "lee-token")
