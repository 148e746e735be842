"""Answer checks: `capture` turns a student's values into plain data, and `judge` holds that against the key."""
