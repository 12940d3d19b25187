# SPDX-License-Identifier: GPL-3.0-or-later
# arctally-merge. All that it shares with arctally-merge-mpi is in lib/merging/.

all: $(BUILD)/bin/arctally-merge

$(BUILD)/bin/arctally-merge: $(call objects,$(wildcard merge/*.c))
