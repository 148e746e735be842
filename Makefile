# Each target makes .venv if need be. To choose the Python: make book PYTHON=python3.12
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif

.PHONY: book test lab

book: .venv/has-teach
	$(BIN)/regbook build

# The tests read the built book. A file's tests share costly fixtures, so each file stays on one core.
test: .venv/has-dev
	$(BIN)/regbook build
	$(BIN)/python -m pytest --numprocesses logical --maxprocesses 8 --dist loadfile

lab: .venv/has-teach
	$(BIN)/regbook lab

.venv/has-%: pyproject.toml
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('This needs Python 3.11 or later. Name one: make PYTHON=python3.12')"
	test -d $(BIN) || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
