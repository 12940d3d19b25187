# SPDX-License-Identifier: GPL-3.0-or-later
# One non-recursive build. Each folder's rules.mk adds its part; everything is written under build/.

VERSION := 0.1.0
BUILD := build

# The compiler that the plugin and the runtime are built for. The commands are built with CC.
TARGET_GCC ?= gcc

CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g

# STRICT=1 is for CI: a newer compiler's new warning must not stop a user's build.
WARNINGS := -Wall -Wextra
C_WARNINGS = $(WARNINGS)
ifdef STRICT
WARNINGS += -Werror -Wshadow -Wundef -Wformat=2 -Wvla -Wwrite-strings -Wpointer-arith
C_WARNINGS = $(WARNINGS) -Wconversion -Wstrict-prototypes -Wmissing-prototypes
endif

PROJECT_CPPFLAGS := -D_GNU_SOURCE -DARCTALLY_VERSION='"$(VERSION)"' -I. -Ilib
PROJECT_CFLAGS = -std=gnu11 $(C_WARNINGS)

.DELETE_ON_ERROR:
.SUFFIXES:

# Commands are shown only with V=1. Otherwise, unless make is to be silent, each recipe that makes
# something for users says so in one line, by starting with $(ANNOUNCE).
ifneq ($(V),1)
ifeq ($(findstring s,$(firstword -$(MAKEFLAGS))),)
ANNOUNCE = echo 'Building $@'
endif
.SILENT:
endif

.PHONY: all
all: ## Build the installable tree under build/

objects = $(patsubst %.c,$(BUILD)/obj/host/%.o,$(1))

$(BUILD)/obj/host/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CPPFLAGS) $(CPPFLAGS) $(PROJECT_CFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# What the commands share, and the libraries that it needs.
SYSTEM_LIBS := -lz -pthread
COMMON_LIB := $(BUILD)/obj/host/libcommon.a
$(COMMON_LIB): $(call objects,$(wildcard lib/*/*.c))
	@mkdir -p $(@D)
	rm -f $@ && $(AR) rcs $@ $^

# A command's rules.mk lists its objects as prerequisites, and its libraries in COMMAND_LIBS.
$(BUILD)/bin/%: $(COMMON_LIB)
	$(ANNOUNCE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(COMMON_LIB) $(COMMAND_LIBS) $(SYSTEM_LIBS) -o $@

TARGET := $(shell $(TARGET_GCC) -dumpmachine 2>/dev/null)
TARGET_VERSION := $(shell $(TARGET_GCC) -dumpfullversion 2>/dev/null)
TARGET_MAJOR := $(firstword $(subst ., ,$(TARGET_VERSION)))
TARGET_ANSWER := $(shell LC_ALL=C $(TARGET_GCC) -v 2>&1 || true)
# musl-gcc is the system's GCC with a specs file, and needs a runtime of its own.
ifneq ($(findstring musl-gcc.specs,$(TARGET_ANSWER)),)
TARGET := $(TARGET:%-gnu=%)-musl
endif
TARGET_DIR := $(BUILD)/lib/arctally/$(TARGET)

# The folders' rules look at what is installed, so they are read only once `setup` has run.
ifneq ($(filter setup,$(MAKECMDGOALS)),)
include scripts/setup.mk
else
include scripts/compiler.mk $(sort $(wildcard */rules.mk tests/*/rules.mk))
endif
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

.PHONY: clean help
clean: ## Remove build/
	rm -rf $(BUILD)

help: ## List these targets; V=1 shows the commands of any
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-16s %s\n", $$1, $$2 }' \
		$(sort $(MAKEFILE_LIST) scripts/setup.mk)
