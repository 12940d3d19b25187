# SPDX-License-Identifier: GPL-3.0-or-later
# Real projects, built by their own recipes with arctally and with libgcov.

# A shell's background job ignores SIGINT, which CPython's tests need.
.PHONY: real-projects
real-projects: all ## Build binutils and CPython beside libgcov; PROJECTS='...' selects
	@BUILD='$(BUILD)' env --default-signal tests/projects/run $(PROJECTS)

.PHONY: real-selection
real-selection: all ## Check the choice of tests on GoogleTest's suite, with seeded faults
	@rm -rf '$(BUILD)/selection'
	@PATH='$(abspath $(BUILD))/bin':"$$PATH" python3 -B tests/projects/selection.py '$(BUILD)/selection' 60 2
