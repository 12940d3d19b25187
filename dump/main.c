/* SPDX-License-Identifier: GPL-3.0-or-later */
/* arctally-dump: prints or validates profiles. */
#include "cli/diag.h"
#include "cli/number.h"
#include "cli/walk.h"
#include "dump/show.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char HELP[] =
    "Usage: arctally-dump [OPTION...] INPUT...\n"
    "Prints .gcda and .gcno files as gcov-dump does, and .dyn and .dpi files likewise.\n"
    "An INPUT is a file, a folder, @LIST, or - for a list or a profile on standard input.\n"
    "\n"
    "  -l, --long       print the contents of records too\n"
    "  -p, --positions  print where each record is\n"
    "  -r, --raw        print the counters of a record on one line\n"
    "  -s, --stable     sort top-N values, so that dumps can be compared\n"
    "      --check      only validate\n"
    "      --json       print JSON\n"
    "  -h, --help       print this help\n"
    "  -v, --version    print the version\n"
    "\n"
    "Examples:\n"
    "  arctally-dump -l app.gcda\n"
    "  arctally-dump --check spool\n"
    "\n"
    "Exit status: 0 if every file is whole, 1 if not, 2 for wrong usage.\n";

enum { OPTION_CHECK = 256, OPTION_JSON, SCHEMA_VERSION = 1, GO_ON = -1 };

static const struct option OPTIONS[] = {
    {"long", no_argument, NULL, 'l'},
    {"positions", no_argument, NULL, 'p'},
    {"raw", no_argument, NULL, 'r'},
    {"stable", no_argument, NULL, 's'},
    {"check", no_argument, NULL, OPTION_CHECK},
    {"json", no_argument, NULL, OPTION_JSON},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},
    {0},
};

/* Returns GO_ON or an exit status. */
static int parse(int argc, char **argv, struct show *show, struct json *json)
{
    for (int option; (option = getopt_long(argc, argv, ":lprshv", OPTIONS, NULL)) != -1;) {
        show->style.contents |= option == 'l';
        show->style.positions |= option == 'p';
        show->style.raw |= option == 'r';
        show->style.stable |= option == 's';
        show->check_only |= option == OPTION_CHECK;
        if (option == OPTION_JSON)
            show->json = json;
        if (option == 'h')
            fputs(HELP, stdout);
        if (option == 'v')
            diag_version("arctally-dump");
        if (option == 'h' || option == 'v')
            return STATUS_DONE;
        if (option == '?')
            return diag_bad_option(option, argv);
    }
    return optind < argc ? GO_ON : diag_usage("no file is named");
}

static int show_all(struct show *show, const struct operands *operands)
{
    static const char *const suffixes[] = {".gcda", ".gcno", ".dyn", ".dpi", NULL};
    struct walk *walk = walk_open(operands, suffixes, NULL);
    size_t files = 0, bad = 0;
    for (struct walk_entry entry; walk_next(walk, &entry); free(entry.path), files++) {
        if (entry.error)
            diag_error("%s: cannot list the folder: %s", entry.path, strerror(entry.error));
        bad += entry.error || !show_file(show, &entry);
    }
    walk_warn_of_links(walk);
    walk_close(walk);

    if (!files)
        diag_error("found no .gcda, .gcno, .dyn or .dpi file; check the names of the inputs");
    else if (show->check_only && bad)
        diag_error("%zu of %zu file%s failed the check; 'arctally-merge --skip-corrupt' merges "
                   "the rest",
                   bad, files, plural(files));
    return bad || !files ? STATUS_FAILED : STATUS_DONE;
}

int main(int argc, char **argv)
{
    struct json json = {.out = stdout};
    struct show show = {.style.escape = isatty(STDOUT_FILENO)};
    struct operands operands = {0};
    int status = parse(argc, argv, &show, &json);
    for (int i = optind; status == GO_ON && i < argc; i++)
        if (!operands_add(&operands, argv[i], 1))
            status = STATUS_FAILED;

    if (status == GO_ON && show.json) {
        json_open_object(&json, NULL);
        json_put_number(&json, "schema", SCHEMA_VERSION);
        json_open_array(&json, "files");
    }
    if (status == GO_ON)
        status = show_all(&show, &operands);
    json_close_to(&json, 0);
    reader_free(&show.reader);
    operands_free(&operands);
    return diag_finish(status);
}
