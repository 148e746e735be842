"""Data, figures and answer checks for the regbook course on regression."""

__version__ = "0.1.0"
