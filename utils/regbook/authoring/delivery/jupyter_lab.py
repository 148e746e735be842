"""JupyterLab for a learner."""

import os
import sysconfig
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyterlab.labapp import LabApp

# nbgrader's menu, side panel and Validate button are for courses that use its exchange.
_DISTRACTIONS = ("@jupyter/nbgrader", "@jupyterlab/apputils-extension:announcements")
_NBGRADER_PAGES = ("assignment_list", "course_list", "formgrader", "validate_assignment")


class _OnlyThisPython(KernelSpecManager):
    """A `python3` kernel that the user registered earlier would lack the course's package."""

    def _kernel_dirs_default(self) -> list[str]:
        return []


def open_lab(folder: Path) -> None:
    """Runs until Ctrl-C."""
    # As activating the environment would, for `!pip` in a cell and for the terminal.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    os.chdir(folder)
    server = LabApp.initialize_server(
        [
            *(
                f"--ServerApp.jpserver_extensions=nbgrader.server_extensions.{name}=False"
                for name in _NBGRADER_PAGES
            ),
            f"--ServerApp.root_dir={folder}",
            "--ServerApp.allow_root=True",  # In a container there is often no other user.
            "--ServerApp.answer_yes=True",
            "--Application.log_level=ERROR",  # The address is still shown.
            "--LabApp.extension_manager=readonly",  # The other kind goes online.
        ],
        kernel_spec_manager_class=_OnlyThisPython,
        tornado_settings={"page_config_hook": _for_a_learner},
    )
    server.start()


def _for_a_learner(handler: object, page: dict[str, Any]) -> dict[str, Any]:
    return page | {"disabledExtensions": [*page["disabledExtensions"], *_DISTRACTIONS], "buildCheck": False}
