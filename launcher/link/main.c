/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Our collect2: links the runtime into whatever is instrumented.
 *
 * GCC's driver links by running collect2, and looks for it first in the folder that -B names. This
 * program stands there, beside the plugin. It sees the linker's real command line, changes it, and
 * hands it on to GCC's own collect2. */
#include "cli/diag.h"
#include "cli/memory.h"
#include "cli/names.h"
#include "launcher/link/stock.h"
#include "launcher/quoting.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    const char *folder = name_folder(argv[0]); /* The driver gives the whole path. */
    program_invocation_short_name = xstrdup("arctally");
    struct collect2 collect2 = {.path = collect2_find()};
    if (!collect2.path)
        return STATUS_FAILED;
    for (int i = 1; i < argc; i++)
        collect2.needs_response_file |= argv[i][0] == '@';

    struct arglist words = expand_response_files((const char *const *)argv + 1);
    struct link_line line = link_line_read(&words);
    if (stock_link(&collect2, &words, &line))
        return diag_finish(STATUS_DONE);

    words = link_line_with_runtime(&line, name_join(folder, ".."));
    const char *const *command = collect2_command(&collect2, &words);
    if (!command)
        return STATUS_FAILED;
    putenv((char *)lto_options_with_plugin(name_join(folder, "arctally.so")));
    execv(command[0], (char **)command);
    diag_error("cannot run %s: %s; install GCC again", command[0], strerror(errno));
    return STATUS_FAILED;
}
