import subprocess

import pytest

from regbook.authoring.delivery.address import Address, find_address
from regbook.errors import RegbookError

OURS = Address("https://ada.github.io/stats.101", "Ada/stats.101")


def with_origin(root, url):
    subprocess.run(["git", "init", "-q", root], check=True)
    subprocess.run(["git", "-C", root, "remote", "add", "origin", url], check=True)
    return root


def with_config(root, text):
    (root / "_config.yml").write_text(text, encoding="utf-8")
    return root


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com/Ada/stats.101",
        "https://github.com/Ada/stats.101.git/",
        "https://x-access-token:TOKEN@github.com/Ada/stats.101.git",
        "git@github.com:Ada/stats.101.git",
        "ssh://git@ssh.github.com:443/Ada/stats.101.git",
    ],
)
def test_each_spelling_of_a_github_remote(tmp_path, url):
    assert find_address(with_origin(tmp_path, url)) == OURS


@pytest.mark.parametrize("url", ["/srv/course.git", "https://gitlab.com/a/b", "https://notgithub.com/a/b"])
def test_no_address_is_invented_for_another_host(tmp_path, url):
    assert find_address(with_origin(tmp_path, url)) == Address()


def test_a_course_inside_another_repository_does_not_take_its_address(tmp_path):
    with_origin(tmp_path, "https://github.com/other/project")
    (tmp_path / "course").mkdir()
    assert find_address(tmp_path / "course") == Address()


def test_the_setting_wins_over_the_remote(tmp_path):
    with_origin(tmp_path, "https://github.com/other/project")
    assert find_address(with_config(tmp_path, "repository: {url: https://github.com/Ada/stats.101}")) == OURS


def test_an_owners_own_site_has_no_path(tmp_path):
    assert (
        find_address(with_origin(tmp_path, "git@github.com:Ada/Ada.github.io")).site
        == "https://ada.github.io"
    )


def test_a_site_elsewhere_has_links_but_no_launch_service(tmp_path):
    address = find_address(with_config(tmp_path, "html: {baseurl: https://example.org/book/}"))
    assert address.url("a b.html") == "https://example.org/book/a%20b.html"
    assert (address.colab("a.ipynb"), address.binder("a.ipynb")) == (None, None)


@pytest.mark.parametrize(
    ("config", "cure"),
    [
        ("repository: {url: Ada/stats}", "OWNER/NAME"),
        ("repository: https://github.com/Ada/stats", "url:"),
        ("html: {baseurl: example.org}", "https://"),
        ("title: [", "faulty"),
    ],
)
def test_a_faulty_setting_says_how_to_write_it(tmp_path, config, cure):
    with pytest.raises(RegbookError, match=cure):
        find_address(with_config(tmp_path, config))
