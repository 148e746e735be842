"""Binder's configuration, for the published branch."""

from regbook.authoring.delivery.student_wheel import WHEEL_PATH

# Binder's default Python is too old for the package.
_ENVIRONMENT = """\
channels: [conda-forge]
dependencies: [python=3.12, pip, ipykernel]
"""
# Binder installs no package of the repository's own from environment.yml.
_POST_BUILD = f"""\
#!/bin/bash
set -euo pipefail
python -m pip install --no-cache-dir ./{WHEEL_PATH}
"""

POST_BUILD = "binder/postBuild"
BINDER_FILES = {"binder/environment.yml": _ENVIRONMENT, POST_BUILD: _POST_BUILD}
