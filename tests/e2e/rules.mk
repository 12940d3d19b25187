# SPDX-License-Identifier: GPL-3.0-or-later
# The plugins and runtimes that platforms.sh needs. One at a time, since each relinks the launcher.
# musl-gcc is the system's compiler, so its plugin is linked from the same objects.

.PHONY: other-platforms
test-programs: other-platforms
other-platforms: other-plugin
	@$(MAKE) --no-print-directory --silent TARGET_GCC=musl-gcc PLUGIN_OBJ='$(PLUGIN_OBJ)'
	@$(MAKE) --no-print-directory --silent TARGET_GCC=aarch64-linux-gnu-gcc CXXFLAGS=-O0

SEEDS ?= 100 499

.PHONY: check-merge-model
check-merge-model: all ## Play the merge against its model, for SEEDS='FIRST LAST'
	rm -rf $(BUILD)/tests/merge-model && mkdir -p $(BUILD)/tests/merge-model
	cd $(BUILD)/tests/merge-model && seq $(SEEDS) | PATH='$(abspath $(BUILD))/bin':$$PATH \
		xargs -n 20 -P "$$(nproc)" '$(CURDIR)/tests/harness/merge_model.py' 150
