/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A link with nothing instrumented in it must come out as stock GCC's does, even if it names
 * libgcov, as the last stage of many PGO recipes does.
 *
 * Only the linker knows which members of which archives a link takes. So, unless an object on the
 * command line settles the matter, the link is made as stock GCC would make it, and the linker is
 * asked to trace the symbols that show instrumentation. If it reports none, that link stands. */
#ifndef LAUNCHER_LINK_STOCK_H
#define LAUNCHER_LINK_STOCK_H

#include "launcher/link/collect2.h"
#include "launcher/link/line.h"

/* Returns true if the link is done, and its messages are printed. Otherwise it prints nothing, and
 * the link is to be made with the runtime. `words` is the command line that `line` was read from.
 */
bool stock_link(const struct collect2 *collect2, const struct arglist *words,
                const struct link_line *line);

#endif
