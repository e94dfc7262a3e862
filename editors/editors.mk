# What the editors' clients need. The Makefile includes this.
.PHONY: editors lint-editors

editors: .tools/nvim/bin/nvim

lint-editors:

.tools/nvim/bin/nvim:
	micromamba create --quiet --yes --prefix $(CURDIR)/.tools/nvim --channel conda-forge "nvim>=0.11"
