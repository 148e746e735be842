"""Find the handed-out cells in a notebook as it came back, and decide what to run and when to judge."""
