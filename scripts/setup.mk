# SPDX-License-Identifier: GPL-3.0-or-later
# `make setup GOAL...`: install what the goals need, then leave them to a second make.

LATER_GOALS := $(filter-out setup clean help,$(MAKECMDGOALS))

.PHONY: setup after-setup $(LATER_GOALS)
setup: ## Install the missing packages: all, or those of the goals named with it
	@scripts/setup '$(TARGET_GCC)' $(LATER_GOALS)

after-setup: setup $(filter clean,$(MAKECMDGOALS))
	@$(MAKE) --no-print-directory $(LATER_GOALS)

$(LATER_GOALS): after-setup
	@:
