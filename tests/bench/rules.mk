# SPDX-License-Identifier: GPL-3.0-or-later
# The benchmarks and the demonstration.

.PHONY: bench bench-docs demo
bench: all ## Measure arctally beside its peers; SECTIONS='...' and WORKLOADS='...' select
	@BUILD='$(BUILD)' WORKLOADS='$(WORKLOADS)' tests/bench/run $(SECTIONS)

bench-docs: ## Put the figures of the last `make bench` into the docs
	@BUILD='$(BUILD)' tests/bench/publish

demo: all ## Instrument a real library, train it, rebuild it and print the gain
	@BUILD='$(BUILD)' tests/bench/demo
