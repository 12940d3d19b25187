# SPDX-License-Identifier: GPL-3.0-or-later
# arctally-report. It needs Jansson, and its page's charts need D3, version 5 or later.

D3 ?= $(firstword $(wildcard /usr/share/nodejs/d3/dist/d3.min.js /usr/lib/node_modules/d3/dist/d3.min.js))

# Its licences, which each page must repeat: beside it if it is from npm, else Debian's.
D3_LICENCES ?= $(sort $(or \
	$(wildcard $(dir $(D3))../LICENSE $(dir $(D3))../node_modules/*/LICENSE $(dir $(D3))../../d3-*/LICENSE), \
	$(if $(filter /usr/share/nodejs/%,$(D3)),$(wildcard /usr/share/doc/node-d3*/copyright))))

HAS_JANSSON := $(shell $(CC) $(CPPFLAGS) -E -include jansson.h -x c /dev/null >/dev/null 2>&1 && echo yes)

ifeq ($(HAS_JANSSON),yes)
all: $(BUILD)/bin/arctally-report
else
all: no-report
endif

.PHONY: no-report
no-report:
	@echo 'Skipping arctally-report: it needs Jansson (libjansson-dev or jansson-devel).' >&2

$(BUILD)/bin/arctally-report: $(call objects,$(wildcard report/*.c report/*/*.c))
$(BUILD)/bin/arctally-report: COMMAND_LIBS := -ljansson -lstdc++

# Its name changes with D3's, so that installing D3 later rebuilds the assets.
REPORT_D3_STAMP := $(BUILD)/obj/host/report/d3$(subst /,-,$(D3)).stamp
$(REPORT_D3_STAMP):
	@mkdir -p $(@D) && rm -f $(@D)/*.stamp && touch $@

REPORT_D3_NOTICE := $(BUILD)/obj/host/report/d3-notice.html
$(REPORT_D3_NOTICE): report/d3-notice $(D3_LICENCES) $(REPORT_D3_STAMP)
	report/d3-notice $(D3_LICENCES) >$@

REPORT_ASSETS := $(call objects,report/export/assets.c)
$(REPORT_ASSETS): $(wildcard report/page/*) $(if $(D3),$(D3) $(REPORT_D3_NOTICE)) $(REPORT_D3_STAMP)
# With -flto the assembler would run at the link, and perhaps in another folder.
$(REPORT_ASSETS): override CFLAGS += -fno-lto \
	$(if $(D3),-DD3_FILE='"$(D3)"' -DD3_NOTICE='"$(REPORT_D3_NOTICE)"')
