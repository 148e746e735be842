"""Turn whatever the instructor downloaded into one submission for each student."""

from regbook.grading.intake.opening import Intake, open_submissions

__all__ = ["Intake", "open_submissions"]
