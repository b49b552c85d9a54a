PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test check wheel-check

demo: .venv/installed
	$(BIN)/ingest build examples/demo
	@echo "Open examples/demo/site/index.html and examples/demo/report/index.html."

test: .venv/installed-dev
	$(BIN)/python -m pytest -n auto --dist loadfile

check: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Installs the wheel by itself and builds the demo from another folder.
wheel-check:
	rm -rf build/wheel
	$(PYTHON) -m venv build/wheel/venv
	build/wheel/venv/bin/pip wheel --quiet --no-deps --wheel-dir build/wheel .
	build/wheel/venv/bin/pip install --quiet build/wheel/*.whl
	mkdir build/wheel/demo
	cp -R examples/demo/raw examples/demo/editorial.toml build/wheel/demo
	cd build/wheel/demo && ../venv/bin/archive-ingest build && test -f site/index.html

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
