import socket

import pooch
import pytest

from regbook import load_counties
from regbook.datasets import source_files_2020, source_folder_2020, sources
from regbook.errors import RegbookError


@pytest.fixture
def cache(made_up_folder, tmp_path, serve, monkeypatch):
    """An empty cache, with the made-up files served on loopback in place of the real ones."""
    pinned = [
        source._replace(address=source.name, sha256=pooch.file_hash(made_up_folder / source.name))
        for source in sources.EDITION_2020
    ]
    monkeypatch.setattr(sources, "EDITION_2020", pinned)
    monkeypatch.setattr(sources, "HOST", serve(made_up_folder))
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache" / name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("REGBOOK_DATA")
    return tmp_path / "cache" / "regbook"


@pytest.fixture
def go_offline(monkeypatch):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        yield lambda: monkeypatch.setattr(
            sources, "HOST", f"http://127.0.0.1:{not_listening.getsockname()[1]}"
        )


def test_the_pins_are_those_of_the_published_files(shared_counties):
    lines = (shared_counties / "SOURCES.tsv").read_text(encoding="utf-8").splitlines()[1:]
    rows = [line.split("\t") for line in lines]
    published = {name: (f"{repo}/{commit}/{path}", sha256) for name, repo, path, commit, sha256, _ in rows}
    for source in (*sources.EDITION_2020, sources.RESULTS_2024):
        assert (source.address, source.sha256) == published[source.name]
        assert pooch.file_hash(shared_counties / source.name) == source.sha256


def test_downloads_once_with_a_progress_bar(cache, go_offline, capsys):
    assert load_counties("2020")["fips"].tolist() == ["01901", "56901"]
    shown = capsys.readouterr().err
    assert all(f"{source.name}: 100%" in shown for source in sources.EDITION_2020)
    go_offline()
    assert source_files_2020() == [cache / source.name for source in sources.EDITION_2020]
    assert capsys.readouterr().err == ""


def test_the_cache_serves_as_regbook_data(cache, monkeypatch):
    downloaded = source_files_2020()
    monkeypatch.setenv("REGBOOK_DATA", str(source_folder_2020()))
    assert source_files_2020() == downloaded


def test_a_damaged_copy_is_downloaded_again(cache):
    results = source_files_2020()[0]
    whole = results.read_bytes()
    results.write_bytes(whole[:10])
    assert source_files_2020()[0].read_bytes() == whole


def test_wrong_hash(cache, made_up_folder):
    (made_up_folder / sources.RESULTS_2020.name).write_bytes(b"<html>Sign in</html>")
    with pytest.raises(RegbookError, match=r"wrong SHA-256 hash.*REGBOOK_DATA"):
        load_counties("2020")
    assert list(cache.iterdir()) == []


def test_no_network(cache, go_offline):
    go_offline()
    with pytest.raises(RegbookError, match=r"Check the network.*REGBOOK_DATA"):
        load_counties("2020")


def test_file_gone_from_the_server(cache, made_up_folder):
    (made_up_folder / sources.EDUCATION.name).unlink()
    with pytest.raises(RegbookError, match=r"Education_2017-21\.xlsx \(404.*REGBOOK_DATA"):
        load_counties("2020")


def test_cache_that_cannot_be_written(cache):
    cache.parent.write_bytes(b"a file where the folder should be")
    with pytest.raises(RegbookError, match=r"writable.*REGBOOK_DATA"):
        load_counties("2020")


def test_regbook_data_is_not_a_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("REGBOOK_DATA", str(tmp_path / "typo"))
    with pytest.raises(RegbookError, match="typo, which is not a folder"):
        source_folder_2020()


def test_regbook_data_lacks_a_file(made_up_folder):
    (made_up_folder / sources.EDUCATION.name).unlink()
    with pytest.raises(RegbookError, match=r"lacks Education_2017-21\.xlsx.*Save https://"):
        source_folder_2020()


def test_which_release_is_read(made_up_folder):
    for name in ("education (1).CSV", "~$Education.xlsx", "._Education.csv", "Education.pdf"):
        (made_up_folder / name).touch()
    assert source_files_2020()[2].name == sources.EDUCATION.name
    (made_up_folder / sources.EDUCATION.name).unlink()
    assert source_files_2020()[2].name == "education (1).CSV"
    (made_up_folder / "Education2023.xlsx").touch()
    with pytest.raises(RegbookError, match=r"several files.*Education2023\.xlsx"):
        source_files_2020()
