# SPDX-License-Identifier: GPL-3.0-or-later
# The test targets. A folder whose tests need more than `all` adds it to `test-programs`.

RUN_TESTS = BUILD='$(BUILD)' tests/run $(foreach pattern,$(TESTS),'$(pattern)')

.PHONY: check check-full test-programs
test-programs: all

check: test-programs ## Run the tests; TESTS='PATTERN...' selects some
	@$(RUN_TESTS)

check-full: test-programs ## Run the tests with every configuration and the long sweeps
	@FULL=1 $(RUN_TESTS)
