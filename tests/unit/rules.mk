# SPDX-License-Identifier: GPL-3.0-or-later
# Each NAME_test.c or NAME_test.cc here is a CMocka program, built plain and under the sanitizers.
# It links with lib/ and this folder's other sources, and with what its own folder's rules.mk
# lists in UNIT_SOURCES_NAME_test and UNIT_LIBS_NAME_test.

UNIT_MAINS := $(wildcard tests/unit/*_test.c tests/unit/*_test.cc)
UNIT_NAMES := $(basename $(notdir $(UNIT_MAINS)))
UNIT_SHARED := $(wildcard lib/*/*.c) $(filter-out $(UNIT_MAINS),$(wildcard tests/unit/*.c))

UNIT_FLAGS_plain :=
UNIT_FLAGS_sanitized := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all

# $(1): the variant; $(2): sources. The plain variant shares the commands' objects.
unit_objects = $(foreach source,$(2),$(if $(and $(filter plain,$(1)),$(filter %.c,$(source))),\
	$(call objects,$(source)),$(BUILD)/obj/unit-$(1)/$(source).o))

define unit_variant
$(BUILD)/obj/unit-$(1)/%.c.o: %.c
	@mkdir -p $$(@D)
	$$(CC) $$(PROJECT_CPPFLAGS) $$(CPPFLAGS) $$(PROJECT_CFLAGS) $$(CFLAGS) $$(UNIT_FLAGS_$(1)) \
		-MMD -MP -c $$< -o $$@

$(BUILD)/obj/unit-$(1)/%.cc.o: %.cc
	@mkdir -p $$(@D)
	$$(CXX) $$(PROJECT_CPPFLAGS) $$(CPPFLAGS) $$(WARNINGS) $$(CXXFLAGS) $$(UNIT_FLAGS_$(1)) \
		-MMD -MP -c $$< -o $$@

$(BUILD)/obj/unit-$(1)/libshared.a: $(call unit_objects,$(1),$(UNIT_SHARED))
	@mkdir -p $$(@D)
	rm -f $$@ && $$(AR) rcs $$@ $$^
endef

# $(1): the variant; $(2): the test's name.
define unit_program
test-programs: $(BUILD)/tests/$(1)/$(2)
$(BUILD)/tests/$(1)/$(2): \
		$(call unit_objects,$(1),$(filter tests/unit/$(2).%,$(UNIT_MAINS)) $(UNIT_SOURCES_$(2))) \
		$(BUILD)/obj/unit-$(1)/libshared.a
	@mkdir -p $$(@D)
	$$(CXX) $$(UNIT_FLAGS_$(1)) $$(LDFLAGS) $$^ $$(UNIT_LIBS_$(2)) -lcmocka $$(SYSTEM_LIBS) -o $$@
endef

$(foreach variant,plain sanitized,$(eval $(call unit_variant,$(variant)))\
	$(foreach name,$(UNIT_NAMES),$(eval $(call unit_program,$(variant),$(name)))))
