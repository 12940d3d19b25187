/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the plugin and the runtime of one compiler, in the tree that this program stands in. */
#ifndef LAUNCHER_TREE_H
#define LAUNCHER_TREE_H

#include "launcher/compiler.h"

/* Full paths, since ccache notices a changed plugin only by one. */
struct tree {
    const char *plugin;
    const char *runtime_folder;
};

/* If a part is missing, prints the command that builds it and returns false. */
bool tree_find(const struct compiler *compiler, struct tree *tree);

#endif
