PYTHON ?= python3.13 python3.12 python3.11 python3.14 python3 python
BIN := .venv/bin

.PHONY: run test lint

run: .venv/.installed
	$(BIN)/python app.py $(ARGS)

test: .venv/.installed-dev
	$(BIN)/python -m pytest --numprocesses=2 --dist=loadfile $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.installed: requirements.txt pyproject.toml
	@sh .ci/make-venv $(PYTHON)
	$(BIN)/pip install --quiet --requirement requirements.txt --editable .
	$(BIN)/python -m compileall -q polardash
	touch $@

.venv/.installed-dev: .venv/.installed requirements-dev.txt
	$(BIN)/pip install --quiet --requirement requirements-dev.txt
	touch $@
