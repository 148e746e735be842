"""Answer checks: `capture` turns values into plain data, and `judge` holds that against the key."""
