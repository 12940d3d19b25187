# SPDX-License-Identifier: GPL-3.0-or-later
# The launcher, and the specs files through which GCC's driver links the runtime.

all: $(BUILD)/bin/arctally

$(BUILD)/bin/arctally: $(call objects,$(wildcard launcher/*.c))

# In `ccache arctally gcc`, the launcher is all that ccache knows of the compiler. So it must change
# whenever a plugin does.
$(BUILD)/bin/arctally: $(if $(wildcard plugin/rules.mk),$(TARGET_DIR)/$(TARGET_VERSION)/arctally.so)
$(BUILD)/bin/arctally: private COMMAND_LIBS = \
	-Wl,--build-id=0x$$(cat $(filter %.o %.a,$^) $(BUILD)/lib/arctally/*/*/arctally.so | sha1sum | cut -c 1-40)

all: $(if $(wildcard runtime/rules.mk),$(TARGET_DIR)/arctally.specs $(TARGET_DIR)/arctally-link.specs)

$(TARGET_DIR)/%.specs: launcher/%.specs.in $(TARGET_DIR)/static.wrap
	sed "s/@TARGET@/$(TARGET)/; s/@LIBS@/$(RUNTIME_LIBS)/; s/@WRAP@/$$(xargs <$(TARGET_DIR)/static.wrap)/" $< >$@
