"""Put the data tables and the book into a wheel. An editable install reads both from the checkout."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root = Path(self.root)
        for home, bundle in self.config["bundles"].items():
            for pattern in bundle["files"]:
                for path in filter(Path.is_file, root.glob(pattern)):
                    # Unlike `force-include`, this leaves out what git ignores, such as a private master.
                    if not self.build_config.path_is_excluded(str(path.relative_to(root))):
                        name = path.relative_to(root / bundle["from"]).as_posix()
                        build_data["force_include"][str(path)] = f"{home}/{name}"
