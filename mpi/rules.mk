# SPDX-License-Identifier: GPL-3.0-or-later
# arctally-merge-mpi, where there is an MPI. Only world.c is compiled by its wrapper.

MPICC ?= mpicc

MPI_HEADER := $(firstword $(filter %/mpi.h,\
	$(shell $(MPICC) -M -include mpi.h -x c /dev/null 2>/dev/null)))

ifneq ($(MPI_HEADER),)
all: $(BUILD)/bin/arctally-merge-mpi
else
.PHONY: no-merge-mpi
all: no-merge-mpi
no-merge-mpi:
	@echo 'arctally-merge-mpi is not built: $(MPICC) finds no MPI (name a wrapper with MPICC=)'
endif

MERGE_MPI_SOURCES = $(filter-out mpi/world.c,$(wildcard mpi/*.c))

# Changes when the wrapper turns out to be another MPI's.
MPI_STAMP := $(BUILD)/obj/mpi/$(subst /,-,$(MPI_HEADER))
$(MPI_STAMP):
	rm -rf $(@D) && mkdir -p $(@D) && touch $@

# The tests have one for each of Debian's MPIs.
MERGE_MPI_FOR_TESTS := $(BUILD)/tests/mpich/arctally-merge-mpi $(BUILD)/tests/openmpi/arctally-merge-mpi
$(MERGE_MPI_FOR_TESTS): private override MPICC = mpicc.$(notdir $(@D))
test-programs: $(MERGE_MPI_FOR_TESTS)
bench: $(firstword $(MERGE_MPI_FOR_TESTS))

$(BUILD)/bin/arctally-merge-mpi: $(MPI_STAMP)

$(BUILD)/bin/arctally-merge-mpi $(MERGE_MPI_FOR_TESTS): mpi/world.c mpi/world.h \
		$(call objects,$(MERGE_MPI_SOURCES)) $(COMMON_LIB)
	$(ANNOUNCE)
	@mkdir -p $(@D)
	$(MPICC) $(PROJECT_CPPFLAGS) $(CPPFLAGS) $(PROJECT_CFLAGS) $(CFLAGS) $(LDFLAGS) \
		$(filter %.c %.o,$^) $(COMMON_LIB) $(SYSTEM_LIBS) -o $@
