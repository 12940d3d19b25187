/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tries in a folder what the runtime would do there, with a file that is removed again. */
#ifndef ARCTALLY_DOCTOR_PROBE_H
#define ARCTALLY_DOCTOR_PROBE_H

#include <stdbool.h>

/* Each error is an errno value or 0. The last two mean nothing after a write_error. */
struct probe {
    int write_error, lock_error, map_error;
    const char *network; /* The file system's name if it is a network's, else null. */
};

/* The folder itself or the nearest above it that exists, where the runtime would make the rest. */
const char *probe_existing_folder(const char *folder);

struct probe probe_folder(const char *folder);

#endif
