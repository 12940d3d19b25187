# SPDX-License-Identifier: GPL-3.0-or-later
# The runtime, built by TARGET_GCC in four variants: for executables, static executables, executables
# with a static sanitizer, and shared libraries. Each is an archive of three objects: the core, and
# two parts of libgcov's interface that are linked only if something calls them. In each object,
# every name but those of RUNTIME_NAMES and RUNTIME_SEAM is local.

# Not CFLAGS, which are for another compiler and may ask for sanitizers or profiling.
# Every program carries the runtime, so it is built for size, except for what runs for each count,
# and for each counter at a flush. The latter does without padding and copied blocks.
RUNTIME_CFLAGS ?= $(or $(call runtime_level,COUNTING),$(call runtime_level,FLUSHING),-Os)
runtime_level = $(if $(filter $(RUNTIME_$(1)),$(basename $(<F))),$(RUNTIME_$(1)_FLAGS))
RUNTIME_COUNTING := attach profilers values
RUNTIME_COUNTING_FLAGS := -O2
RUNTIME_FLUSHING := checksum cursor derive gcda_read gcda_write labels packed string
RUNTIME_FLUSHING_FLAGS := -O2 -fno-align-functions -fno-align-jumps -freorder-blocks-algorithm=simple

RUNTIME_VARIANTS := arctally arctally-static arctally-sanitizer arctally-shared
RUNTIME_OBJ := $(BUILD)/obj/runtime/$(TARGET)
RUNTIME_CPU := $(firstword $(subst -, ,$(TARGET)))

ifeq ($(and $(filter x86_64 aarch64,$(RUNTIME_CPU)),$(findstring linux,$(TARGET)),\
	$(filter-out %x32 %ilp32,$(TARGET))),)
$(error $(TARGET_GCC) builds for '$(TARGET)', and arctally runs only on 64-bit Linux for x86_64 \
	and aarch64; set TARGET_GCC to a GCC for one of those)
endif

# What libc itself holds since glibc 2.34.
RUNTIME_LIBS = $(shell echo GLIBC_MINOR | $(TARGET_GCC) -E -P -include runtime/entry/hooked.h - | \
	awk '$$1 > 0 && $$1 < 34 { print "-ldl -lpthread" }')

# A cross compiler knows its own binutils.
target_tool = $(shell $(TARGET_GCC) -print-prog-name=$(1))

# -fno-plt: the lazy binder is not for signal handlers, and needs more stack than theirs may have.
RUNTIME_FLAGS := -fPIC -fvisibility=hidden -fno-plt -ffunction-sections -fdata-sections \
	-fno-stack-protector -U_FORTIFY_SOURCE -fasynchronous-unwind-tables
RUNTIME_FLAGS_x86_64 := -march=x86-64 -fcf-protection=none
RUNTIME_FLAGS_aarch64 := -mno-outline-atomics -mbranch-protection=none
RUNTIME_FLAGS_static := -DARCTALLY_STATIC
RUNTIME_FLAGS_sanitizer := -DARCTALLY_SANITIZER
RUNTIME_FLAGS_shared := -DARCTALLY_SHARED

# Compiled code calls these without saving its vector registers.
$(foreach name,addressing attach registry shard target values,$(RUNTIME_OBJ)/%/$(name).c.o): \
	RUNTIME_FLAGS += -mgeneral-regs-only
$(RUNTIME_OBJ)/%/string.c.o: RUNTIME_FLAGS += -mgeneral-regs-only -ffreestanding \
	-fno-tree-loop-distribute-patterns

# Nothing unwinds through these: they run on the flush's own stack, or call no code of the program's.
$(foreach folder,lib runtime/ledger runtime/live runtime/deliver,$(RUNTIME_OBJ)/any/$(folder)/%.o) \
$(foreach name,log reading sections,$(RUNTIME_OBJ)/%/$(name).c.o): \
	RUNTIME_FLAGS += -fno-asynchronous-unwind-tables -fno-unwind-tables

# Signal handlers call these, and qemu-user 7 enters a handler with a misaligned stack.
ifeq ($(RUNTIME_CPU),x86_64)
$(foreach name,bus_guard dispositions signals stacks exits exec forks masks process,$(RUNTIME_OBJ)/%/$(name).c.o): \
	RUNTIME_FLAGS += -mstackrealign
endif

# $(1): the folder of objects; $(2): folders of sources.
runtime_objects = $(patsubst %,$(RUNTIME_OBJ)/$(1)/%.o,$(wildcard $(2:=/*.c) $(2:=/*.S)))

define runtime_compile
$(RUNTIME_OBJ)/$(1)/%.o: %
	@mkdir -p $$(@D)
	$$(TARGET_GCC) $$(PROJECT_CPPFLAGS) $$(PROJECT_CFLAGS) $$(RUNTIME_CFLAGS) $$(RUNTIME_FLAGS) \
		$$(RUNTIME_FLAGS_$(RUNTIME_CPU)) $$(RUNTIME_FLAGS_$(1)) -MMD -MP -c $$< -o $$@
endef
$(foreach folder,any static sanitizer shared,$(eval $(call runtime_compile,$(folder))))

# $(1): the folder of objects; $(2): sources, without their suffix.
runtime_files = $(patsubst %,$(RUNTIME_OBJ)/$(1)/%.c.o,$(2))

# These folders depend on the kind of module. An executable has all of entry/ but the other lists.
RUNTIME_OF_LIBRARY := $(addprefix runtime/entry/,library bus_guard requests)
RUNTIME_OF_GCOV_CALLS := $(addprefix runtime/entry/,gcov_calls exec_list)
RUNTIME_OF_EXECUTABLE := runtime/entry/requests runtime/entry/exec_list $(filter-out \
	$(RUNTIME_OF_LIBRARY) $(RUNTIME_OF_GCOV_CALLS),$(basename $(wildcard runtime/entry/*.c)))

RUNTIME_CORES := $(RUNTIME_VARIANTS:%=$(RUNTIME_OBJ)/%.o)
$(RUNTIME_CORES): $(call runtime_files,any,runtime/stock/absent) $(call runtime_objects,any,\
	$(addprefix lib/,base format counts store env leftover) \
	$(addprefix runtime/,os ledger live deliver life))
$(filter-out %-shared.o,$(RUNTIME_CORES)): $(call runtime_objects,any,runtime/modules runtime/count)
$(RUNTIME_OBJ)/arctally.o: $(call runtime_files,any,$(RUNTIME_OF_EXECUTABLE))
$(RUNTIME_OBJ)/arctally-static.o: $(call runtime_files,static,$(RUNTIME_OF_EXECUTABLE))
$(RUNTIME_OBJ)/arctally-sanitizer.o: $(call runtime_files,sanitizer,$(RUNTIME_OF_EXECUTABLE))
$(RUNTIME_OBJ)/arctally-shared.o: $(call runtime_objects,shared,runtime/modules runtime/count) \
	$(call runtime_files,shared,$(RUNTIME_OF_LIBRARY))

# The parts have their own copies of the helpers that they use, which keep no state.
RUNTIME_PARTS := $(RUNTIME_OBJ)/gcov-calls.o $(RUNTIME_OBJ)/gcov-stock.o
$(RUNTIME_OBJ)/gcov-calls.o: $(call runtime_files,any,$(RUNTIME_OF_GCOV_CALLS))
$(RUNTIME_OBJ)/gcov-stock.o: $(call runtime_objects,any,lib/base lib/format) \
	$(call runtime_files,any,runtime/stock/objects runtime/stock/profilers runtime/os/string)

# The names of libc's functions that an executable hooks. $(1): the variant's flags.
runtime_hooks = echo 'hooked: HOOKED(NAME)' | $(TARGET_GCC) $(PROJECT_CPPFLAGS) $(1) -E -P \
	'-DNAME(type, name, parameters)=name' -include runtime/entry/hooked.h - | \
	sed -n 's/^hooked://p' | xargs -n 1

RUNTIME_NAMES := '__arctally_.*' 'arctally_.*' '__gcov_.*' '__wrap_.*'

# What the objects need of each other. These names get the prefix __arctally_.
RUNTIME_SEAM := log_error process_flush process_is_hooked process_resume \
	$(addprefix stock_,object_count object read clear_bits after_fork stop)

# Links twice: the second time drops what the names that stay global do not need.
$(RUNTIME_CORES) $(RUNTIME_PARTS): runtime/rules.mk
	$(call target_tool,ld) -r $(filter %.o,$^) -o $@.all
	{ printf '%s\n' $(RUNTIME_NAMES) $(RUNTIME_SEAM); $(call runtime_hooks); } >$@.patterns
	$(call target_tool,nm) -gP --defined-only $@.all | cut -d ' ' -f 1 | grep -xf $@.patterns >$@.names
	$(call target_tool,ld) -r --gc-sections $$(sed 's/^/-u /' $@.names) $@.all -o $@
	$(call target_tool,objcopy) --keep-global-symbols=$@.names $@
	$(call target_tool,objcopy) $(foreach name,$(RUNTIME_SEAM),--redefine-sym $(name)=__arctally_$(name)) $@

$(TARGET_DIR)/lib%.a: $(RUNTIME_OBJ)/%.o $(RUNTIME_PARTS)
	$(ANNOUNCE)
	@mkdir -p $(@D)
	rm -f $@ && $(call target_tool,ar) rcsD $@ $^

$(TARGET_DIR)/static.wrap: runtime/entry/hooked.h
	@mkdir -p $(@D)
	$(call runtime_hooks,$(RUNTIME_FLAGS_static)) | sed 's/^/--wrap=/' >$@

$(BUILD)/include/%: include/%
	@mkdir -p $(@D)
	cp $< $@

.PHONY: runtime
all: runtime
runtime: $(RUNTIME_VARIANTS:%=$(TARGET_DIR)/lib%.a) \
	$(TARGET_DIR)/static.wrap $(addprefix $(BUILD)/,$(wildcard include/*))

ifeq ($(TARGET),$(shell $(CC) -dumpmachine))
runtime: $(BUILD)/lib/libarctally.a
$(BUILD)/lib/libarctally.a: $(TARGET_DIR)/libarctally.a
	cp $< $@
endif
UNIT_SOURCES_values_test := runtime/count/values.c
UNIT_SOURCES_life_test := runtime/live/state.c runtime/modules/process_state.c
UNIT_SOURCES_ledger_test := runtime/ledger/ledger.c
