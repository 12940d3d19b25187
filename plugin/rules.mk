# SPDX-License-Identifier: GPL-3.0-or-later
# The plugin runs inside the compiler, so it is built for this machine, against TARGET_GCC's headers.

PLUGIN := $(TARGET_DIR)/$(TARGET_VERSION)/arctally.so
PLUGIN_OBJ := $(BUILD)/obj/plugin/$(TARGET)-$(TARGET_VERSION)
PLUGIN_INCLUDE := $(shell $(TARGET_GCC) -print-file-name=plugin)/include
PLUGIN_SOURCES := $(wildcard plugin/*.cc plugin/*/*.cc) $(patsubst %,lib/base/%.c,checksum cursor pages scratch writer) \
	$(patsubst %,lib/format/%.c,dialect gcno graph table) $(wildcard lib/notes/*.c)
# What -fprofile-use=FILE.dpi needs.
PLUGIN_SOURCES += $(wildcard lib/portable/*.c) $(patsubst %,lib/cli/%.c,diag escape fault foreign memory names) \
	$(filter-out %/dyn_counts.c,$(wildcard lib/counts/*.c)) $(patsubst %,lib/profile/%.c,dpi index object outline outline_gcno runs) \
	$(patsubst %,lib/format/%.c,gcda_read gcda_write identity segment tally trailer)
PLUGIN_FLAGS := -fPIC -fvisibility=hidden -MMD -MP
OBJCOPY ?= objcopy

all: $(PLUGIN)

UNIT_SOURCES_placement_test := plugin/flow.cc plugin/layout_writer.cc
UNIT_SOURCES_circulation_test := plugin/use/circulation.cc

$(PLUGIN_INCLUDE)/gcc-plugin.h:
	@echo "arctally: $(TARGET_GCC) has no plugin headers. It must be GCC 11 or later; install" \
		"gcc-$(firstword $(subst ., ,$(TARGET_VERSION)))-plugin-dev (Debian: make setup) or" \
		"gcc-plugin-devel (Fedora)" >&2
	@false

PLUGIN_CXX = $(CXX) $(PROJECT_CPPFLAGS) -isystem $(PLUGIN_INCLUDE) $(CPPFLAGS) -std=gnu++14 \
	$(WARNINGS) -fno-rtti -fno-exceptions $(PLUGIN_FLAGS) $(CXXFLAGS)

# Reading GCC's headers would be most of the build.
$(PLUGIN_OBJ)/gcc.h.gch: plugin/gcc.h | $(PLUGIN_INCLUDE)/gcc-plugin.h
	@mkdir -p $(@D)
	echo '#include "$<"' >$(@:.gch=)
	$(PLUGIN_CXX) -x c++-header $(@:.gch=) -o $@

$(PLUGIN_OBJ)/%.cc.o: %.cc $(PLUGIN_OBJ)/gcc.h.gch
	@mkdir -p $(@D)
	$(PLUGIN_CXX) -include $(PLUGIN_OBJ)/gcc.h -c $< -o $@

$(PLUGIN_OBJ)/%.c.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CPPFLAGS) $(CPPFLAGS) $(PROJECT_CFLAGS) $(PLUGIN_FLAGS) $(CFLAGS) -c $< -o $@

# With every symbol weak, another GCC can load it as far as the check that says what is wrong.
$(PLUGIN): $(PLUGIN_SOURCES:%=$(PLUGIN_OBJ)/%.o)
	$(ANNOUNCE)
	@mkdir -p $(@D)
	$(CXX) -r -nostdlib $^ -o $(PLUGIN_OBJ)/whole.o
	$(OBJCOPY) --weaken $(PLUGIN_OBJ)/whole.o
	$(CXX) -shared $(CXXFLAGS) $(LDFLAGS) -Wl,--no-as-needed $(PLUGIN_OBJ)/whole.o -lz -o $@
