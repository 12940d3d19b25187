# SPDX-License-Identifier: GPL-3.0-or-later
# arctally-doctor, where the headers of elfutils are installed.

HAS_ELFUTILS := $(shell $(CC) $(CPPFLAGS) -M -include gelf.h -include elfutils/libdw.h -x c /dev/null \
	>/dev/null 2>&1 && echo yes)

ifeq ($(HAS_ELFUTILS),yes)
all: $(BUILD)/bin/arctally-doctor
else
.PHONY: no-doctor
all: no-doctor
no-doctor:
	@echo 'arctally-doctor is not built: it needs libelf and libdw (Debian: libelf-dev, libdw-dev)'
endif

$(BUILD)/bin/arctally-doctor: $(call objects,$(wildcard doctor/*.c))
$(BUILD)/bin/arctally-doctor: private COMMAND_LIBS = -ldw -lelf
