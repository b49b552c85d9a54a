PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test test-decoding test-floors check wheel-check

demo: .venv/installed
	$(BIN)/ingest build examples/demo
	@echo "Open examples/demo/site/index.html and examples/demo/report/index.html."

test: .venv/installed-dev
	$(BIN)/python -m pytest -n auto --dist loadfile

# Another Python gets other releases of the decoders: make test-decoding PYTHON=python3.14
test-decoding:
	$(PYTHON) -m venv --clear build/decoding
	build/decoding/bin/pip install --quiet --editable . hypothesis pillow-heif pytest
	build/decoding/bin/python -m pytest tests/ingest/test_decoding_*.py

# Needs uv. The tools of the dev extra have no floors, so they come at their newest.
test-floors:
	uv venv --quiet --clear --python $(PYTHON) build/floors
	uv pip compile --quiet --python build/floors --resolution lowest-direct --extra cluster \
		pyproject.toml > build/floors/pins.txt
	uv pip install --quiet --python build/floors --constraints build/floors/pins.txt --editable ".[dev]"
	build/floors/bin/python -m pytest -n auto --dist loadfile $(TESTS)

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
