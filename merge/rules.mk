# SPDX-License-Identifier: GPL-3.0-or-later
# arctally-merge. It prints a profile as arctally-dump does.

MERGE_SOURCES := $(filter-out merge/main.c,$(wildcard merge/*.c)) \
	dump/lines.c dump/records.c dump/text_counts.c dump/text_row.c

all: $(BUILD)/bin/arctally-merge

$(BUILD)/bin/arctally-merge: $(call objects,merge/main.c $(MERGE_SOURCES))

UNIT_SOURCES_sum_test := merge/owed.c
