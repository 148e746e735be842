"""`python -m regbook`, for an environment whose scripts are not on PATH."""

from regbook.cli import main

main()
