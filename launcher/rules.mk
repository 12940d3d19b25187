# SPDX-License-Identifier: GPL-3.0-or-later
# The launcher, and the collect2 through which GCC's driver links the runtime.

COMPILER_DIR := $(TARGET_DIR)/$(TARGET_VERSION)

all: $(BUILD)/bin/arctally $(COMPILER_DIR)/collect2

$(BUILD)/bin/arctally: $(call objects,$(wildcard launcher/*.c))

# In `ccache arctally gcc`, the launcher is all that ccache knows of the compiler. So it must change
# whenever a plugin does.
$(BUILD)/bin/arctally: $(COMPILER_DIR)/arctally.so
$(BUILD)/bin/arctally: private COMMAND_LIBS = \
	-Wl,--build-id=0x$$(cat $(filter %.o %.a,$^) $(BUILD)/lib/arctally/*/*/arctally.so | sha1sum | cut -c 1-40)

$(COMPILER_DIR)/collect2: $(call objects,$(wildcard launcher/link/*.c) launcher/arglist.c \
	launcher/capture.c launcher/quoting.c) $(COMMON_LIB)
	$(ANNOUNCE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@

# The libraries that the runtime needs beside libc, as a response file.
runtime: $(TARGET_DIR)/runtime.libs
$(TARGET_DIR)/runtime.libs:
	@mkdir -p $(@D)
	echo $(RUNTIME_LIBS) >$@

# The runtime that libtool's objects carry: see plugin/embed.h. Our collect2 discards the first
# group, and takes an archive's core by __arctally_start, which a discarded copy must not have named.
# The second group is the same for every kind of output, so any link may keep it.
runtime: $(TARGET_DIR)/embedded.s $(TARGET_DIR)/first.o $(TARGET_DIR)/private.o
$(TARGET_DIR)/embedded.s: launcher/embed launcher/embed.awk $(TARGET_DIR)/libarctally-shared.a \
	$(TARGET_DIR)/private.o
	$(call target_tool,ld) -r $(RUNTIME_OBJ)/arctally-shared.o $(TARGET_DIR)/private.o \
		-o $(RUNTIME_OBJ)/embedded.o
	$(call target_tool,objcopy) --localize-symbol=__arctally_start $(RUNTIME_OBJ)/embedded.o
	launcher/embed $(call target_tool,ld) __arctally_runtime=$(RUNTIME_OBJ)/embedded.o \
		__arctally_calls=$(RUNTIME_OBJ)/gcov-calls.o >$@

$(TARGET_DIR)/first.o $(TARGET_DIR)/private.o: $(TARGET_DIR)/%.o: launcher/link/%.s
	@mkdir -p $(@D)
	$(TARGET_GCC) -c $< -o $@
