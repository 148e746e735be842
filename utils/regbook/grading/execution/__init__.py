"""Run a student's code in a process of its own. No key comes in here, and only plain data goes out."""
