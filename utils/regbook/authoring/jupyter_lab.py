"""JupyterLab for a learner."""

import os
import sysconfig
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyterlab.labapp import LabApp
from traitlets import default


class OnlyThisPython(KernelSpecManager):
    """A `python3` kernel that the user registered earlier would lack the course's package."""

    @default("kernel_dirs")
    def _kernel_dirs_default(self) -> list[str]:
        return []


def open_lab(folder: Path) -> None:
    """Runs until Ctrl-C."""
    # As activating the environment would, for `!pip` in a cell and for the terminal.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    os.chdir(folder)
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder}",
            f"--ServerApp.kernel_spec_manager_class={__name__}.{OnlyThisPython.__name__}",
            "--ServerApp.allow_root=True",  # In a container there is often no other user.
            "--ServerApp.answer_yes=True",
            "--log-level=ERROR",  # The address is still shown.
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ]
    )
