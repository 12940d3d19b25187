/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the parts that were built for one compiler, in the installation that holds this program. */
#ifndef LAUNCHER_INSTALLATION_H
#define LAUNCHER_INSTALLATION_H

#include "launcher/compiler.h"

struct installation {
    const char *plugin;      /* A full path, since ccache notices a changed plugin only by one. */
    const char *link_option; /* Makes the driver run our collect2, which links the runtime. */
};

/* Returns false if a part is missing. */
bool installation_find(const struct compiler *compiler, struct installation *installation);

/* The same, but it also prints the command that builds the missing part. */
bool installation_require(const struct compiler *compiler, struct installation *installation);

#endif
