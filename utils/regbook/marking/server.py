"""Serve the marking page on loopback, and back up the marks while it runs."""

import logging
import signal
import socket
import sqlite3
import threading
import webbrowser
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from waitress import create_server

from regbook.errors import RegbookError
from regbook.files import write_atomically
from regbook.gradebook.database import back_up
from regbook.gradebook.folder import Folder
from regbook.marking.app import create_app
from regbook.marking.links import private_folder, read_links, save_links
from regbook.marking.visit import MarkingSite, connected

_HOST = "127.0.0.1"
_SECONDS_BETWEEN_BACKUPS = 120


def serve(
    root: Path, assignments: Sequence[str], markers: Sequence[str], announce: Callable[[dict[str, str]], None]
) -> None:
    """Runs until Ctrl-C. `announce` is given each marker's link once the server listens."""
    links = read_links(root)
    site = MarkingSite(root, {links.token_of(marker): marker for marker in markers})
    listener = _listen(links.port)
    port = listener.getsockname()[1]
    links.port = links.port or port
    save_links(root, links)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns whenever a request has to wait.
    server = create_server(create_app(site), sockets=[listener], threads=8)
    first_page = f"{quote(assignments[0])}/" if len(assignments) == 1 else ""
    addresses = {name: f"http://{_HOST}:{port}/{token}/{first_page}" for token, name in site.markers.items()}

    for name in ("SIGTERM", "SIGHUP"):  # A closed terminal ends it as Ctrl-C does.
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    with _backing_up(Folder(root, assignments[0]), site.has_changed), suppress(KeyboardInterrupt):
        _open_in_browser(root, addresses[markers[0]])
        announce(addresses)
        server.run()


def _listen(usual_port: int) -> socket.socket:
    try:
        return socket.create_server((_HOST, usual_port))
    except OSError:
        return socket.create_server((_HOST, 0))


def _open_in_browser(root: Path, address: str) -> None:
    """By way of a private file, as every user can read a program's arguments."""
    page = private_folder(root) / "open.html"
    write_atomically(page, f'<!DOCTYPE html><meta http-equiv="refresh" content="0; url={address}">')
    threading.Thread(target=webbrowser.open, args=[page.resolve().as_uri()], daemon=True).start()


@contextmanager
def _backing_up(folder: Folder, has_changed: threading.Event) -> Iterator[None]:
    is_stopping = threading.Event()

    def back_up_changes() -> None:
        if has_changed.is_set():
            has_changed.clear()
            try:
                with connected(folder) as gradebook:
                    back_up(gradebook)
            except (RegbookError, OSError, sqlite3.Error) as error:
                has_changed.set()
                logging.getLogger(__name__).error("The marks could not be backed up: %s", error)

    def repeat() -> None:
        while not is_stopping.wait(_SECONDS_BETWEEN_BACKUPS):
            back_up_changes()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        is_stopping.set()
        thread.join()
        back_up_changes()
