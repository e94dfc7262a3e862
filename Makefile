# Needs Python 3.11 or later. `test-e2e` and `conformance` also need Linux, npm, micromamba and iproute2.
PYTHON ?= python3
BIN := .venv/bin
SOURCES := server skill_model protocol
READY := .venv/.ready
MODEL := .tools/model.gguf

.PHONY: setup demo test test-e2e lint lint-action format docs agents conformance conformance-triggers bench soak lock
.PHONY: e2e-tools test-windows test-windows-quick
.PHONY: conformance-switches conformance-uses

setup: $(READY)
	@$(BIN)/python -m compileall -q $(SOURCES)

$(READY): pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	@touch $@

# The product alone, without the tools for developing it.
.tools/demo/.ready: pyproject.toml requirements.lock
	$(PYTHON) -m venv .tools/demo
	.tools/demo/bin/python -m pip install --quiet --constraint requirements.lock --editable .
	@touch $@

demo: .tools/demo/.ready
	@.tools/demo/bin/python scripts/demo.py

test: setup
	$(BIN)/pytest -q -n auto --ignore tests/e2e

.tools/skills/.ready:
	micromamba create --quiet --yes --prefix $(CURDIR)/.tools/node --channel conda-forge "nodejs>=22.20"
	npm install --silent --prefix .tools/skills --ignore-scripts skills@1.7.4
	@touch $@

e2e-tools: setup editors agents $(MODEL) .tools/skills/.ready

test-e2e: e2e-tools
	$(BIN)/pytest -q -n auto tests/e2e

.tools/windows/.ready: scripts/install-windows pyproject.toml requirements.lock | $(READY)
	scripts/install-windows $(CURDIR)/.tools/windows
	@touch $@

test-windows: .tools/windows/.ready
	scripts/windows-python -m pytest -q -rs -n auto @tests/windows/quick.txt @tests/windows/more.txt

test-windows-quick: .tools/windows/.ready
	scripts/windows-python -m pytest -q -rs @tests/windows/quick.txt

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-action: setup .tools/actionlint/bin/actionlint
	$(BIN)/python scripts/lint_action.py .tools/actionlint/bin

.tools/actionlint/bin/actionlint:
	$(CONDA) actionlint=1.7 shellcheck

format: setup
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

docs: setup
	$(BIN)/python -m scripts.generate_docs

# Those that the tests start. `conformance` installs whichever it is asked about.
agents:
	scripts/install-agents .tools/agents claude-code codex opencode copilot gemini pi

$(MODEL):
	scripts/install-model $(CURDIR)/.tools

conformance: setup .tools/skills/.ready
	$(BIN)/python -m tests.conformance.compare $(ARGS)

conformance-switches: setup
	$(BIN)/python -m tests.conformance.switches $(ARGS)

conformance-uses: setup
	$(BIN)/python -m tests.conformance.using $(ARGS)

conformance-triggers: setup agents
	$(BIN)/pytest -q tests/e2e/triggers/matrix.py $(ARGS)

bench: setup .tools/agnix/bin/agnix
	$(BIN)/python benchmarks/run.py $(ARGS)

soak: setup
	$(BIN)/python benchmarks/soak.py

.tools/agnix/bin/agnix:
	$(PYTHON) -m venv .tools/agnix
	.tools/agnix/bin/pip install --quiet agnix==0.59.3

lock: $(READY)
	$(BIN)/uv pip compile --quiet --universal --no-annotate --python-version 3.11 --all-extras \
		--custom-compile-command "make lock" --group dev pyproject.toml --output-file requirements.lock

include editors/editors.mk
