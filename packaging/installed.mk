# SPDX-License-Identifier: GPL-3.0-or-later
# Takes rules.mk's place in the sources that an installation keeps in share/arctally/source.

PREFIX := ../../..
install-plugin uninstall: export DESTINATION = $(PREFIX)

.PHONY: install-plugin plugin-parts runtime-parts uninstall
install-plugin: ## Build the plugin for TARGET_GCC and add it to this installation
	+@packaging/install-plugin $(TARGET)

plugin-parts: $(TARGET_DIR)/$(TARGET_VERSION)/arctally.so
runtime-parts: runtime

uninstall: ## Remove this installation
	@packaging/uninstall
