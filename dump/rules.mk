# SPDX-License-Identifier: GPL-3.0-or-later
# arctally-dump.

all: $(BUILD)/bin/arctally-dump

$(BUILD)/bin/arctally-dump: $(call objects,$(wildcard dump/*.c))
