"""From a master to its key and its source, student and solution notebooks, proved sound."""
