# SPDX-License-Identifier: GPL-3.0-or-later
# The coverage report on other projects' code, and on our own.

.PHONY: check-coverage coverage
check-coverage: all ## Compare the coverage report with gcov's and llvm-cov's; CHECKS='...' selects
	@BUILD='$(BUILD)' TEST_GCC='$(TARGET_GCC)' tests/coverage/run $(CHECKS)

coverage: test-programs ## Measure how much of the commands the tests run; TESTS='PATTERN...' selects
	+@BUILD='$(BUILD)' tests/coverage/own $(foreach pattern,$(TESTS),'$(pattern)')
