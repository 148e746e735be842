"""The row of buttons under a page's title."""

from collections.abc import Callable, Sequence
from html import escape
from pathlib import PurePosixPath
from urllib.parse import quote

from regbook.authoring.delivery.address import Address
from regbook.authoring.delivery.student_wheel import WHEEL_PATH


def launch_bar(downloads: Sequence[str], address: Address, from_page: Callable[[str], str]) -> str:
    """`downloads` are paths in the site: the page's notebook, then its data files."""
    notebook, *data_files = downloads
    services = {"Open in Colab": address.colab(notebook), "Open in Binder": address.binder(notebook)}
    files = {notebook: "Download the notebook"}
    files |= {path: f"Download {PurePosixPath(path).name}" for path in data_files}
    if not address.site:  # The notebook then has nowhere to fetch it from.
        files[WHEEL_PATH] = "Download the package"

    buttons = [f'<a href="{escape(url)}">{label}</a>' for label, url in services.items() if url]
    buttons += [
        f'<a href="{from_page(quote(path))}" download>{escape(label)}</a>' for path, label in files.items()
    ]
    return f'<nav class="launch" aria-label="Run this page">{" ".join(buttons)}</nav>'
