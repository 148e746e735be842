"""The ways in which a figure can differ from the one asked for."""

from enum import Enum, auto


class Fault(Enum):
    POINTS = auto()
    EXTRA_POINTS = auto()
    STRAY_POINTS = auto()
    LIMITS = auto()
    BARS = auto()
    BINS = auto()
    BAR_LABELS = auto()
    CATEGORIES = auto()
    BAR_DIRECTION = auto()
    COLOURS = auto()
    CENTRE = auto()
    ONE_COLOUR = auto()
    OTHER_GROUPS = auto()
    LINE = auto()
    SPAN = auto()
    COARSE_LINE = auto()
    UNWANTED_POINTS = auto()
    LEGEND = auto()
    SCALE = auto()
    NEGATIVE_ON_LOG = auto()
    NO_LEGEND = auto()
    GUIDE = auto()
    BAND = auto()
    ERROR_BARS = auto()
    AXIS_LABELS = auto()
    EXCHANGED_LABELS = auto()
    NEAR_LINE = auto()
