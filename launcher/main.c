/* SPDX-License-Identifier: GPL-3.0-or-later */
/* arctally: runs a compiler command, adding the plugin and the runtime if it profiles. */
#include "cli/diag.h"
#include "launcher/installation.h"
#include "launcher/rewrite.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "Usage: arctally [OPTION...] COMPILER [ARGUMENT...]\n"
    "       arctally --print-plugin|--print-libs [COMPILER]\n"
    "Runs a GCC command. If it has -fprofile-generate, -fprofile-arcs, --coverage or -lgcov,\n"
    "arctally's plugin and runtime take libgcov's place. Any other command runs unchanged.\n"
    "\n"
    "  --dir=PATH        compile in a default for ARCTALLY_DIR, the spool directory\n"
    "  --fast            lowest overhead: edge counts stay true, values may be sampled\n"
    "  --addressing=tls  leave %gs alone, for programs that use it themselves\n"
    "  --print-plugin    print the path to give to -fplugin=\n"
    "  --print-libs      print the option that links the runtime\n"
    "  --help, --version\n"
    "\n"
    "Profile-guided optimisation:\n"
    "  arctally gcc -O2 -fprofile-generate app.c -o app && ./app\n"
    "  gcc -O2 -fprofile-use app.c -o app\n"
    "Coverage of an existing project:\n"
    "  make CC='arctally gcc' CXX='arctally g++' CFLAGS=--coverage LDFLAGS=--coverage\n"
    "With no launcher:\n"
    "  gcc -fplugin=$(arctally --print-plugin gcc) app.c $(arctally --print-libs gcc)\n";

enum action { RUN, PRINT_PLUGIN, PRINT_LIBS, PRINT_HELP, PRINT_VERSION, WRONG_USAGE };

static enum action read_options(int argc, char **argv, struct plugin_options *options)
{
    enum { DIR_OPTION = WRONG_USAGE + 1, FAST_OPTION, ADDRESSING_OPTION };
    static const struct option known[] = {
        {"dir", required_argument, NULL, DIR_OPTION},
        {"fast", no_argument, NULL, FAST_OPTION},
        {"addressing", required_argument, NULL, ADDRESSING_OPTION},
        {"print-plugin", no_argument, NULL, PRINT_PLUGIN},
        {"print-libs", no_argument, NULL, PRINT_LIBS},
        {"help", no_argument, NULL, PRINT_HELP},
        {"version", no_argument, NULL, PRINT_VERSION},
        {0},
    };
    enum action action = RUN;
    for (int option; (option = getopt_long(argc, argv, "+", known, NULL)) != -1;) {
        if (option == DIR_OPTION)
            options->dir = optarg;
        else if (option == FAST_OPTION)
            options->fast = true;
        else if (option == ADDRESSING_OPTION)
            options->addressing = optarg;
        else if (option == '?')
            return WRONG_USAGE;
        else
            action = (enum action)option;
    }

    if (options->dir && !*options->dir)
        diag_error("--dir needs a path");
    else if (options->addressing && strcmp(options->addressing, "tls") != 0)
        diag_error("unknown addressing '%s'; the only choice is 'tls'", options->addressing);
    else if (action == RUN && optind == argc)
        diag_error("no compiler is named");
    else
        return action;
    return WRONG_USAGE;
}

static int print_part(enum action action, const char *const *command)
{
    /* Without -c, a wrapper such as mpicc would add its libraries and ask for a link. */
    struct arglist question = {0};
    arglist_add_all(&question, *command ? skip_launchers(command) : LIST("gcc"));
    arglist_add(&question, "-c");

    struct compiler compiler;
    struct installation installation;
    if (!compiler_ask(question.items, &compiler, &(struct capture){0}) ||
        !compiler_check(&compiler) || !installation_require(&compiler, &installation))
        return STATUS_FAILED;
    puts(action == PRINT_PLUGIN ? installation.plugin : installation.link_option);
    return STATUS_DONE;
}

static int run(const char *const *original, const struct plugin_options *options)
{
    struct arglist command = {0};
    if (!rewrite_command(original, options, &command))
        return STATUS_FAILED;
    execvp(command.items[0], (char **)command.items);
    diag_error("cannot run '%s': %s; name a compiler that is on PATH", command.items[0],
               strerror(errno));
    return STATUS_FAILED;
}

int main(int argc, char **argv)
{
    struct plugin_options options = {0};
    enum action action = read_options(argc, argv, &options);
    const char *const *command = (const char *const *)argv + optind;
    int status = STATUS_DONE;

    switch (action) {
    case RUN:
        return run(command, &options);
    case WRONG_USAGE:
        fputs("Try 'arctally --help'.\n", stderr);
        return STATUS_USAGE;
    case PRINT_HELP:
        fputs(help, stdout);
        break;
    case PRINT_VERSION:
        diag_version("arctally");
        break;
    case PRINT_PLUGIN:
    case PRINT_LIBS:
        status = print_part(action, command);
        break;
    }
    return diag_finish(status);
}
