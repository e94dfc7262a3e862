# What the editors' clients need. The Makefile includes this.
.PHONY: editors vsix lint-editors format-editors

VSCODE := editors/vscode
NPM := npm --silent --prefix $(VSCODE)
MODULES := $(VSCODE)/node_modules/.package-lock.json
STYLUA := .tools/stylua/bin/stylua
CONDA = micromamba create --quiet --yes --prefix $(CURDIR)/$(@:%/bin/$(@F)=%) --channel conda-forge

editors: vsix .tools/nvim/bin/nvim .tools/code-server/bin/code-server .tools/helix/bin/hx \
	.tools/emacs/bin/emacs

vsix: $(MODULES)
	$(NPM) run package

lint-editors: $(MODULES) $(STYLUA)
	$(NPM) run lint
	$(STYLUA) --config-path editors/stylua.toml --check editors/nvim tests/e2e

format-editors: $(MODULES) $(STYLUA)
	$(NPM) run format
	$(STYLUA) --config-path editors/stylua.toml editors/nvim tests/e2e

$(MODULES): $(VSCODE)/package-lock.json
	$(NPM) ci --ignore-scripts

.tools/nvim/bin/nvim:
	$(CONDA) "nvim>=0.11"

.tools/code-server/bin/code-server:
	$(CONDA) code-server=4.114

.tools/helix/bin/hx:
	$(CONDA) helix=25.07

.tools/emacs/bin/emacs:
	$(CONDA) emacs=30.2

$(STYLUA):
	$(CONDA) stylua=2.5
