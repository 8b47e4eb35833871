PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-llama lint format espeak-ng chromium

run: .venv/.for-run
	@$(MAKE) -s espeak-ng || echo "Starting without the server's voice."
	$(BIN)/python app.py $(ARGS)

test: espeak-ng .venv/.for-test chromium
	$(BIN)/python -m pytest $(ARGS)

# Slow, and it needs micromamba: the endpoint against a real llama-server.
test-llama: .venv/.for-test scratch/llama/mmproj.gguf
	ROSA_LLAMA=scratch/llama $(BIN)/python -m pytest tests/models/test_llama_server.py $(ARGS)

scratch/llama/mmproj.gguf:
	tests/models/prepare_llama.sh $(BIN) scratch/llama

lint: .venv/.for-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.for-test
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "ROSA needs Python 3.11 or newer; name one like this: make run PYTHON=python3.12"; exit 1; }
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || { $(call install,python3-venv); }
	$(PYTHON) -m venv .venv

.venv/.for-run: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -e .
	@touch $@

.venv/.for-test: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -e '.[test]'
	@touch $@ .venv/.for-run

espeak-ng:
	@command -v espeak-ng >/dev/null || { $(call install,espeak-ng); }

# Debian packages Chromium. Elsewhere Playwright fetches its own, which needs no administrator.
chromium: .venv/.for-test
	@[ -n "$$ROSA_CHROMIUM" ] || command -v chromium >/dev/null || command -v chromium-browser >/dev/null || \
		if grep -qsx ID=debian /etc/os-release; then $(call install,chromium); else $(BIN)/playwright install chromium; fi

# Install a system package if that needs no password; otherwise print the command and fail.
define install
	sudo=sudo; \
	if command -v apt-get >/dev/null; then how="apt-get update && apt-get install -y $(1)"; \
	elif command -v dnf >/dev/null; then how="dnf install -y $(1)"; \
	elif command -v pacman >/dev/null; then how="pacman -S --noconfirm $(1)"; \
	elif command -v brew >/dev/null; then how="brew install $(1)"; sudo=; \
	else echo "Please install $(1) with your system's package manager."; exit 1; fi; \
	if [ -z "$$sudo" ] || [ "$$(id -u)" = 0 ]; then DEBIAN_FRONTEND=noninteractive sh -c "$$how"; \
	elif sudo -n true 2>/dev/null; then sudo -n sh -c "$$how"; \
	else echo "$(1) is missing. Install it with: sudo sh -c '$$how'"; exit 1; fi
endef
