# SPDX-License-Identifier: GPL-3.0-or-later
# The programs that every test finds on its PATH.

test-programs: $(BUILD)/tests/bin/poor_system

$(BUILD)/tests/bin/poor_system: $(call objects,tests/harness/poor_system.c)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@
