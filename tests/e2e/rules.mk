# SPDX-License-Identifier: GPL-3.0-or-later
# The plugins and runtimes that platforms.sh needs. One at a time, since each relinks the launcher.
# musl-gcc is the system's compiler, so its plugin is linked from the same objects.

.PHONY: other-platforms
test-programs: other-platforms
other-platforms: other-plugin
	@$(MAKE) --no-print-directory --silent TARGET_GCC=musl-gcc PLUGIN_OBJ='$(PLUGIN_OBJ)'
	@$(MAKE) --no-print-directory --silent TARGET_GCC=aarch64-linux-gnu-gcc CXXFLAGS=-O0
