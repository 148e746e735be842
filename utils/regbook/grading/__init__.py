"""From an LMS download to an nbgrader gradebook, feedback, a report and files for the LMS."""
