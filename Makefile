# Needs Python 3 with venv, make and a C++ compiler. uv finds or fetches Python 3.12.
UV_VERSION := 0.14.0
UV := .tools/bin/uv
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test test-slow setup lint format manual benchmarks

demo: $(READY)
	$(BIN)/rheumrisk demo

test: $(READY)
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-slow: $(READY)
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m slow

setup: $(READY)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint --configfile config/demo.yaml

format: $(READY)
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
	$(BIN)/snakefmt Snakefile workflow

# The manual as a site with a search box, in site/. A broken link fails it.
manual: $(READY)
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --conf-dir docs . site

# Over an hour. For some of them: make benchmarks ONLY="fitness peers"
ONLY := fitness search peers ranks genetics python commands studies interactions imputation association \
	cox validation posterior planted accuracy short_form scan scaling
benchmarks: $(READY)
	$(UV) sync --locked --all-extras --group benchmarks
	for name in $(ONLY); do $(BIN)/python benchmarks/$$name.py || exit; done

$(READY): pyproject.toml uv.lock | $(UV)
	$(UV) sync --locked --all-extras
	touch $@

$(UV):
	python3 -m venv .tools
	.tools/bin/pip install --quiet uv==$(UV_VERSION)
