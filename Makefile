PYTHON ?= python3
BIN = .venv/bin
LOWEST = build/lowest
DICTIONARY = build/hunspell/de_DE.dic
# With lists of its own, apt needs no root and changes nothing on the machine.
APT = apt-get -qq -o Dir::State::Lists="$$PWD" -o Dir::Cache="$$PWD" -o APT::Sandbox::User="$$(id -un)"
# A stale compiled kernel would shadow its edited source, so any change to it installs again.
BUILT_FROM = pyproject.toml setup.py models/en.likelier.xz \
	$(shell grep -rlx 'import cython' src --include='*.py'; find src -name '*.pxd')

.PHONY: demo test editors browser vsix lowest fuzz model network fit clean

demo: .venv/base.stamp
	@cat examples/letter.txt
	@echo
	@$(BIN)/likelier fix < examples/letter.txt

test: .venv/test.stamp $(DICTIONARY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/likelier check .
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

# Real editors as clients. On Debian: apt install neovim emacs-nox elpa-eglot
editors: .venv/test.stamp
	$(BIN)/pytest tests/editors/clients.py

# The page in Chromium, and the extension in code-server. On Debian: apt install chromium npm
# code-server is on conda-forge. Put its folder first on the PATH, since it needs its own Node.
browser: .venv/test.stamp vsix
	$(BIN)/pip install --quiet --disable-pip-version-check playwright
	$(BIN)/pytest tests/editors/page.py tests/editors/vscode.py

# The extension for VS Code. It needs npm, with Node 20 or later.
vsix:
	mkdir -p build/vscode
	cp -R editors/vscode/. LICENSE build/vscode
	cd build/vscode && npm install --silent --ignore-scripts --no-package-lock
	cd build/vscode && npx --no vsce package --allow-missing-repository --out ../likelier.vsix

# The tests, with each dependency at the lowest version that pyproject.toml allows.
lowest: $(DICTIONARY)
	$(PYTHON) -m venv --clear $(LOWEST)
	$(PYTHON) tests/lowest.py > $(LOWEST)/pins.txt
	$(LOWEST)/bin/pip install --quiet --constraint $(LOWEST)/pins.txt --editable '.[test]'
	$(LOWEST)/bin/pytest

fuzz: .venv/test.stamp
	$(BIN)/pip install --quiet --disable-pip-version-check 'setuptools>=77' 'Cython>=3.3,<4'
	tests/fuzz/sanitized.sh $(BIN)/python build/fuzz

# Needs npm, and Debian 12's apt-get and dpkg-deb, to fetch and unpack packages. It installs none.
model: .venv/base.stamp
	$(BIN)/pip install --quiet --requirement models/requirements.txt
	$(BIN)/python models/build.py models/en.likelier.xz

# Needs the same and micromamba, and trains for an hour. HOLD_OUT names files and folders whose text
# it must not see. START names a network to go on from.
network: .venv/test.stamp
	$(BIN)/pip install --quiet --requirement models/requirements.txt
	$(BIN)/python models/network/build.py src/likelier/spelling/context.likelier \
		$(if $(START),--start $(START)) --hold-out $(HOLD_OUT)

# Rewrites weights.txt. STAGES="searches chinese" runs only those. Needs Debian 12's apt-get.
fit: .venv/test.stamp
	@test -n "$(DATA)" || { echo "Name the data: make fit DATA=folder" >&2; exit 2; }
	$(BIN)/pip install --quiet --requirement fitting/requirements.txt
	$(BIN)/python -m fitting "$(DATA)" $(STAGES)

clean:
	rm -rf .venv build dist src/*.egg-info src/likelier/spelling/en.likelier
	find src -name '*.so' -delete

# The tests' one real dictionary. Without apt, copy de_DE.dic and de_DE.aff there yourself.
$(DICTIONARY):
	mkdir -p $(@D)/apt/partial
	cd $(@D)/apt && $(APT) update && $(APT) download hunspell-de-de && dpkg-deb -x *.deb .
	cp $(@D)/apt/usr/share/hunspell/de_DE.aff $(@D)/apt/usr/share/hunspell/de_DE.dic $(@D)
	rm -r $(@D)/apt

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/base.stamp: $(BUILT_FROM) | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --no-compile --editable .
	@$(BIN)/python -m compileall -q src
	@touch $@

.venv/test.stamp: $(BUILT_FROM) | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[test]'
	@$(BIN)/python -m compileall -q src
	@touch $@ .venv/base.stamp
