/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Calls hot() as often as each argument says. "kill" ends it with SIGKILL, and "-" reads numbers
 * from standard input, and echoes each when it is done. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void work(long calls);

static void serve(void)
{
    for (char line[32]; fgets(line, sizeof line, stdin); fflush(stdout)) {
        work(strtol(line, NULL, 10));
        fputs(line, stdout);
    }
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "kill") == 0)
            raise(SIGKILL);
        else if (strcmp(argv[i], "-") == 0)
            serve();
        else
            work(strtol(argv[i], NULL, 10));
    }
    return 0;
}
