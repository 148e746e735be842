"""The book's website. This package is the Sphinx extension that _config.yml names."""

from regbook.authoring.site.extension import setup

__all__ = ["setup"]
