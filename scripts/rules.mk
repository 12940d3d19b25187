# SPDX-License-Identifier: GPL-3.0-or-later
# The linters.

.PHONY: lint format
lint: ## Run clang-format, clang-tidy and shellcheck; FILES=... names files or folders
	@TARGET_GCC='$(TARGET_GCC)' scripts/lint $(FILES)

format: ## Rewrite the sources as clang-format wants them; FILES=... as for lint
	@scripts/lint --format $(FILES)
