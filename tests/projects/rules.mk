# SPDX-License-Identifier: GPL-3.0-or-later
# Real projects, built by their own recipes with arctally and with libgcov.

.PHONY: real-projects
real-projects: all ## Build binutils and CPython beside libgcov; PROJECTS='...' selects
	@BUILD='$(BUILD)' tests/projects/run $(PROJECTS)
