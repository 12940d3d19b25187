# SPDX-License-Identifier: GPL-3.0-or-later
# Installation and releases. docs/install.md describes them.

PREFIX ?= /usr/local
install uninstall dist: export BUILD := $(BUILD)
install uninstall: export DESTINATION = $(DESTDIR)$(PREFIX)

RELEASE := arctally-$(VERSION)

.PHONY: core install uninstall dist deb
core: $(BUILD)/bin/arctally $(BUILD)/bin/arctally-merge runtime ## Build what needs only GCC, zlib and make
core: $(COMPILER_DIR)/collect2

install: all ## Install what is built, with man pages, under DESTDIR and PREFIX
	@packaging/install $(VERSION) $(TARGET) $(TARGET_VERSION)

uninstall: ## Remove the installation under DESTDIR and PREFIX
	@packaging/uninstall

dist: ## Write the source tarball to build/
	@packaging/dist $(RELEASE)

# The inner build must see neither this one's variables nor its jobs.
deb: dist ## Build the Debian package from that tarball, in build/deb/
	rm -rf $(BUILD)/deb && mkdir $(BUILD)/deb
	tar -xf $(BUILD)/$(RELEASE).tar.gz -C $(BUILD)/deb
	cd $(BUILD)/deb/$(RELEASE) && env -u MAKEFLAGS dpkg-buildpackage --no-sign
