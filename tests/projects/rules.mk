# SPDX-License-Identifier: GPL-3.0-or-later
# Real projects, built by their own recipes with arctally and with libgcov.

# A shell's background job ignores SIGINT, which CPython's tests need.
.PHONY: real-projects
real-projects: all ## Build binutils and CPython beside libgcov; PROJECTS='...' selects
	@BUILD='$(BUILD)' env --default-signal tests/projects/run $(PROJECTS)
