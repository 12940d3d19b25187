# SPDX-License-Identifier: GPL-3.0-or-later
# Each NAME_fuzz.c or NAME_fuzz.cc here is a libFuzzer target, built with ASan and UBSan.

FUZZ_CC ?= clang-19
FUZZ_SECONDS ?= 600
FUZZERS ?= $(patsubst tests/fuzz/%_fuzz,%,$(basename $(wildcard tests/fuzz/*_fuzz.c*)))

FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
FUZZ_SHARED := tests/fuzz/fuzz.c tests/fuzz/scratch.c \
	$(filter-out dump/main.c lib/base/scratch.c,$(wildcard dump/*.c lib/*/*.c))

$(BUILD)/obj/fuzz/%.o: %.c
	@mkdir -p $(@D)
	$(FUZZ_CC) $(PROJECT_CPPFLAGS) -std=gnu11 $(FUZZ_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/obj/fuzz/%.o: %.cc
	@mkdir -p $(@D)
	$(FUZZ_CC) $(PROJECT_CPPFLAGS) -std=gnu++14 $(FUZZ_FLAGS) -MMD -MP -c $< -o $@

$(FUZZERS:%=$(BUILD)/fuzz/%): $(BUILD)/fuzz/%: $(BUILD)/obj/fuzz/tests/fuzz/%_fuzz.o \
		$(FUZZ_SHARED:%.c=$(BUILD)/obj/fuzz/%.o)
	@mkdir -p $(@D)
	$(FUZZ_CC) $(FUZZ_FLAGS) -fsanitize-link-c++-runtime $^ -Wl,--wrap=segment_next $(SYSTEM_LIBS) -o $@

$(BUILD)/fuzz/patch: $(BUILD)/obj/fuzz/report/changes/patch.o
$(BUILD)/fuzz/portable: $(patsubst %,$(BUILD)/obj/fuzz/plugin/use/%.o,\
	callees circulation fitting inference lookup pairing renames transfer)

.PHONY: fuzz
fuzz: $(FUZZERS:%=$(BUILD)/fuzz/%) ## Fuzz each parser, or FUZZERS='NAME...', for FUZZ_SECONDS
	@tests/fuzz/run $(FUZZ_SECONDS) $(FUZZERS:%=$(BUILD)/fuzz/%)
