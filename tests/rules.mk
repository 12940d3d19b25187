# SPDX-License-Identifier: GPL-3.0-or-later
# The test targets. A folder whose tests need more than `all` adds it to `test-programs`.

RUN_TESTS = BUILD='$(BUILD)' tests/run $(foreach pattern,$(TESTS),'$(pattern)')

.PHONY: check check-full test-programs
test-programs: all

# Some comparisons with libgcov are repeated on a second GCC.
OTHER_GCC := $(shell scripts/other-gcc gcc)
.PHONY: other-plugin check-compilers
test-programs: other-plugin
other-plugin: all
	@$(MAKE) --no-print-directory --silent TARGET_GCC=$(OTHER_GCC)

check: test-programs ## Run the tests; TESTS='PATTERN...' selects some
	@$(RUN_TESTS)

check-full: test-programs ## Run the tests with every configuration and the long sweeps
	@FULL=1 $(RUN_TESTS)

check-compilers: other-plugin ## Compare with libgcov on GCC 11 to 16, or on COMPILERS='DRIVER...'
	+@BUILD='$(BUILD)' TESTS='$(TESTS)' scripts/check-compilers $(COMPILERS)
