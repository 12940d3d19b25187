# SPDX-License-Identifier: GPL-3.0-or-later
# Refuses a TARGET_GCC that no plugin can be built for, before anything is compiled.

ifneq ($(filter-out clean help format,$(or $(MAKECMDGOALS),all)),)

ifeq ($(findstring gcc version,$(TARGET_ANSWER)),)
$(error '$(TARGET_GCC)' is not GCC (to -v it answers "$(wordlist 1,8,$(TARGET_ANSWER))"), and \
	arctally needs GCC 11 or later; name one, as in make TARGET_GCC=gcc-12)
endif

ifneq ($(filter 4 5 6 7 8 9 10,$(or $(TARGET_MAJOR),4)),)
$(error '$(TARGET_GCC)' is GCC $(or $(TARGET_VERSION),6 or older), and arctally needs GCC 11 or later; \
	name one, as in make TARGET_GCC=gcc-12)
endif

ifeq ($(wildcard $(shell $(TARGET_GCC) -print-file-name=plugin)/include/gcc-plugin.h),)
CROSS_SUFFIX := $(if $(filter $(shell uname -m)-%,$(TARGET)),,-$(subst _,-,$(TARGET)))
$(error '$(TARGET_GCC)' is GCC $(TARGET_VERSION) with no plugin headers; on Debian, install them \
	with: apt-get install g++ gcc-$(TARGET_MAJOR)-plugin-dev$(CROSS_SUFFIX) \
	(Fedora calls them gcc-plugin-devel))
endif

endif
