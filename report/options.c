/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/options.h"

#include "cli/memory.h"
#include "cli/names.h"

#include <stdlib.h>
#include <string.h>

const char *const VIEW_NAMES[VIEWS] = {
    "summary",   "functions", "blocks", "calls",    "ranks", "diff",
    "callgrind", "html",      "watch",  "coverage", "stale", "tests",
};

static const char HELP[] =
    "Usage: arctally-report VIEW [OPTION...] INPUT...\n"
    "Shows where the counts of a profile are. It never changes its inputs.\n"
    "An INPUT is a spool, a .dpi, a tree of .gcda files, one such file, @LIST, or -.\n"
    "\n"
    "Views:\n"
    "  coverage                lines, functions and branches by file; INPUT is . by default\n"
    "  tests                   what each test covers, and the tests that a change needs\n"
    "  summary                 runs, endings, reach, working set, and signs of poor training\n"
    "  functions               calls and block executions\n"
    "  blocks                  the count of each block, and the bias of each branch\n"
    "  calls                   call sites, with the targets of indirect calls\n"
    "  ranks                   work by MPI rank and host, and the functions behind an imbalance\n"
    "  diff A B                the overlap of two profiles, and the functions that differ\n"
    "  stale FILE.dpi BUILD    how much of a committed profile the build in that folder used\n"
    "  callgrind -o FILE       a file for callgrind_annotate and KCachegrind\n"
    "  html -o FILE            one self-contained page\n"
    "  watch                   the hottest functions of running processes, like top\n"
    "\n"
    "Output:\n"
    "  -o, --output=FILE       write to FILE; - is standard output\n"
    "      --format=FORMAT     text (the default), csv or json; for coverage also markdown,\n"
    "                          lcov, cobertura or sonarqube; for tests also names, ctest or gtest\n"
    "      --top=N             at most N rows of a table, or 0 for all; text has 20 by default\n"
    "      --table=NAME        only this table of the view; CSV holds just one\n"
    "      --min-overlap=N%    diff: fail if the overlap is less\n"
    "      --sources=WHICH     html: list unchanged (the default), all or none of the sources\n"
    "      --interval=SECONDS  watch: the time between readings; 1 by default\n"
    "      --count=N           watch: stop after N intervals\n"
    "      --trace=FILE        watch: also record each rank's rate, for Perfetto\n"
    "\n"
    "Coverage, and up to --no-markers also html:\n"
    "      --root=DIR          write paths relative to DIR; by default the git checkout's top\n"
    "      --include=PATTERN   only the sources that match this shell pattern, such as 'src/*'\n"
    "      --exclude=PATTERN   leave out the sources that match\n"
    "      --branches=WHICH    source (the default): the decisions that someone wrote;\n"
    "                          gcc: gcov's arcs, with exception edges\n"
    "      --no-markers        ignore the LCOV_EXCL_* and GCOVR_EXCL_* marks in the sources\n"
    "      --since=REV         only the lines that changed since the git revision REV\n"
    "      --patch=FILE        only the lines that this unified diff adds; - is standard input\n"
    "      --fail-under=LIST   fail below these percentages, such as line=80,branch=60;\n"
    "                          for stale, below this percentage of counts kept\n"
    "\n"
    "Tests, which also take --root, --include, --exclude and --branches:\n"
    "      --line=FILE:N       the tests that ran this line\n"
    "      --function=NAME     the tests that ran this function\n"
    "      --since=REV         the tests that the changes since REV need; or --patch=FILE\n"
    "      --minimal           few tests with the same lines and branches, the most useful first\n"
    "\n"
    "Input:\n"
    "      --gcno-dir=DIR      look for .gcno files below DIR too\n" POLICY_HELP "\n"
    "  -h, --help              print this help\n"
    "      --version           print the version\n"
    "\n"
    "Example:\n"
    "  ARCTALLY_DIR=$PWD/spool ./app && arctally-report summary spool\n"
    "  arctally-report coverage --since=origin/main --fail-under=line=80 build\n"
    "  ctest -R \"$(arctally-report tests --since=origin/main --format=ctest nightly.dpi)\"\n"
    "\n"
    "Exit status: 0 if done, 1 if not or if a threshold is missed, 2 for wrong usage.\n";

enum {
    OPTION_FORMAT = POLICY_END,
    OPTION_TOP,
    OPTION_TABLE,
    OPTION_MIN_OVERLAP,
    OPTION_SOURCES,
    OPTION_INTERVAL,
    OPTION_COUNT,
    OPTION_TRACE,
    OPTION_GCNO_DIR,
    OPTION_LINE,
    OPTION_FUNCTION,
    OPTION_MINIMAL,
    OPTION_ROOT, /* From here to OPTION_FAIL_UNDER, see take_coverage_value. */
    OPTION_INCLUDE,
    OPTION_EXCLUDE,
    OPTION_BRANCHES,
    OPTION_NO_MARKERS,
    OPTION_SINCE,
    OPTION_PATCH,
    OPTION_FAIL_UNDER,
    OPTION_VERSION,
};

enum {
    TEXT_ROWS = 20,
    MARKDOWN_ROWS = 200,
    PAGE_ROWS = 20000,
    PERCENT = 100,
    LONGEST_INTERVAL = 24 * 60 * 60
};

#define SHORTEST_INTERVAL 0.01

static const struct option OPTIONS[] = {
    {"output", required_argument, NULL, 'o'},
    {"format", required_argument, NULL, OPTION_FORMAT},
    {"top", required_argument, NULL, OPTION_TOP},
    {"table", required_argument, NULL, OPTION_TABLE},
    {"min-overlap", required_argument, NULL, OPTION_MIN_OVERLAP},
    {"sources", required_argument, NULL, OPTION_SOURCES},
    {"interval", required_argument, NULL, OPTION_INTERVAL},
    {"count", required_argument, NULL, OPTION_COUNT},
    {"trace", required_argument, NULL, OPTION_TRACE},
    {"gcno-dir", required_argument, NULL, OPTION_GCNO_DIR},
    {"root", required_argument, NULL, OPTION_ROOT},
    {"include", required_argument, NULL, OPTION_INCLUDE},
    {"exclude", required_argument, NULL, OPTION_EXCLUDE},
    {"branches", required_argument, NULL, OPTION_BRANCHES},
    {"no-markers", no_argument, NULL, OPTION_NO_MARKERS},
    {"since", required_argument, NULL, OPTION_SINCE},
    {"patch", required_argument, NULL, OPTION_PATCH},
    {"fail-under", required_argument, NULL, OPTION_FAIL_UNDER},
    {"line", required_argument, NULL, OPTION_LINE},
    {"function", required_argument, NULL, OPTION_FUNCTION},
    {"minimal", no_argument, NULL, OPTION_MINIMAL},
    POLICY_OPTIONS,
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, OPTION_VERSION},
    {0},
};

/* A bit for each view that the option is for. */
static unsigned views_of(int option)
{
    switch (option) {
    case 'o':
        return ~(1U << VIEW_WATCH);
    case OPTION_TOP:
        return ~(1U << VIEW_CALLGRIND);
    case OPTION_FORMAT:
        return ~(1U << VIEW_CALLGRIND | 1U << VIEW_HTML);
    case OPTION_TABLE:
        return ~(1U << VIEW_CALLGRIND | 1U << VIEW_HTML | 1U << VIEW_COVERAGE);
    case OPTION_ROOT:
    case OPTION_INCLUDE:
    case OPTION_EXCLUDE:
    case OPTION_BRANCHES:
        return 1U << VIEW_COVERAGE | 1U << VIEW_HTML | 1U << VIEW_TESTS;
    case OPTION_NO_MARKERS:
        return 1U << VIEW_COVERAGE | 1U << VIEW_HTML;
    case OPTION_SINCE:
    case OPTION_PATCH:
        return 1U << VIEW_COVERAGE | 1U << VIEW_TESTS;
    case OPTION_LINE:
    case OPTION_FUNCTION:
    case OPTION_MINIMAL:
        return 1U << VIEW_TESTS;
    case OPTION_FAIL_UNDER:
        return 1U << VIEW_COVERAGE | 1U << VIEW_STALE;
    case OPTION_MIN_OVERLAP:
        return 1U << VIEW_DIFF;
    case OPTION_SOURCES:
        return 1U << VIEW_HTML;
    case OPTION_INTERVAL:
    case OPTION_COUNT:
    case OPTION_TRACE:
        return 1U << VIEW_WATCH;
    default:
        return ~0U;
    }
}

/* Its position, or `count`. */
static unsigned find_word(const char *word, const char *const *words, unsigned count)
{
    unsigned position = 0;
    while (position < count && strcmp(word, words[position]) != 0)
        position++;
    return position;
}

static bool parse_real(const char *text, double least, double most, double *real)
{
    struct ratio ratio;
    if (!number_parse_ratio(text, &ratio))
        return false;
    *real = (double)ratio.numerator / (double)ratio.denominator;
    return *real >= least && *real <= most;
}

static bool parse_share(const char *text, double *share)
{
    if (!name_ends_with(text, "%"))
        return parse_real(text, 0, 1, share);
    char *number = xasprintf("%.*s", (int)strlen(text) - 1, text);
    bool is_valid = parse_real(number, 0, PERCENT, share);
    *share /= PERCENT;
    free(number);
    return is_valid;
}

/* These two return what the option takes, if the value is not that; else null. */
static const char *take_coverage_value(struct options *options, int option, const char *value)
{
    static const char *const branches[] = {"source", "gcc"};
    struct coverage_options *coverage = &options->coverage;
    struct stat status;
    switch (option) {
    case OPTION_ROOT:
        coverage->paths.root = value;
        return stat(value, &status) == 0 && S_ISDIR(status.st_mode) ? NULL : "a folder that exists";
    case OPTION_INCLUDE:
    case OPTION_EXCLUDE:
        words_add(option == OPTION_INCLUDE ? &coverage->paths.includes : &coverage->paths.excludes,
                  value);
        return *value ? NULL : "a shell pattern";
    case OPTION_BRANCHES:
        coverage->branches = find_word(value, branches, BRANCHES_GCC + 1);
        return coverage->branches <= BRANCHES_GCC ? NULL : "source or gcc";
    case OPTION_NO_MARKERS:
        coverage->ignores_marks = true;
        return NULL;
    case OPTION_SINCE:
        options->changes.since = value;
        return *value && !strstr(value, "..") ? NULL : "one git revision, such as origin/main";
    case OPTION_PATCH:
        options->changes.patch = value;
        return *value ? NULL : "a name";
    default:
        options->fail_under = value;
        return gate_parse(&options->gate, value)
                   ? NULL
                   : "a percentage such as 80 or 0.5%, or one each for line, function, branch or "
                     "condition, as in line=80,branch=60";
    }
}

static const char *take_value(struct options *options, int option, const char *value)
{
    static const char *const formats[] = {"text",      "csv",       "json",  "markdown", "lcov",
                                          "cobertura", "sonarqube", "names", "ctest",    "gtest"};
    static const char *const sources[] = {"unchanged", "all", "none"};
    int64_t top = 0;
    switch (option) {
    case OPTION_FORMAT:
        options->style.format = find_word(value, formats, FORMATS);
        return options->style.format < FORMATS
                   ? NULL
                   : "text, csv or json, or for coverage markdown, lcov, cobertura or sonarqube, "
                     "or for tests names, ctest or gtest";
    case OPTION_SOURCES:
        options->sources = find_word(value, sources, SOURCES_NONE + 1);
        return options->sources <= SOURCES_NONE ? NULL : "unchanged, all or none";
    case OPTION_TOP:
        options->has_top = number_parse(value, 0, INT64_MAX, &top);
        options->style.top = (size_t)top;
        return options->has_top ? NULL : "a number of rows, or 0 for all";
    case OPTION_MIN_OVERLAP:
        options->min_overlap = value;
        return parse_share(value, &options->least_overlap) ? NULL : "a share, such as 90% or 0.9";
    case OPTION_INTERVAL:
        return parse_real(value, SHORTEST_INTERVAL, LONGEST_INTERVAL, &options->interval)
                   ? NULL
                   : "a number of seconds from 0.01 to 86400";
    case OPTION_COUNT:
        return number_parse(value, 1, INT64_MAX, &options->count) ? NULL : "a number from 1 up";
    case OPTION_LINE:
        options->line = value;
        return strchr(value, ':') && *value != ':' &&
                       number_parse(strrchr(value, ':') + 1, 1, INT32_MAX, &top)
                   ? NULL
                   : "a file and a line, as in src/parse.c:120";
    case OPTION_FUNCTION:
        options->function = value;
        break;
    case OPTION_MINIMAL:
        options->minimal = true;
        return NULL;
    case OPTION_GCNO_DIR:
        words_add(&options->scope.gcno_folders, value);
        break;
    case OPTION_TABLE:
        options->style.table = value;
        break;
    default:
        *(option == 'o' ? &options->output : &options->trace) = value;
    }
    return *value ? NULL : "a name";
}

static const char *name_of(int option)
{
    const struct option *known = OPTIONS;
    while (known->val != option)
        known++;
    return known->name;
}

static int take_option(struct options *options, int option, char **argv)
{
    if (option == 'h')
        fputs(HELP, stdout);
    if (option == OPTION_VERSION)
        diag_version("arctally-report");
    if (option == 'h' || option == OPTION_VERSION)
        return STATUS_DONE;
    if (option == '?' || option == ':')
        return diag_bad_option(option, argv);
    if (policy_has_option(option))
        return policy_parse(&options->scope.policy, option, optarg) ? GO_ON : STATUS_USAGE;
    const char *wanted = option >= OPTION_ROOT && option <= OPTION_FAIL_UNDER
                             ? take_coverage_value(options, option, optarg)
                             : take_value(options, option, optarg);
    return wanted ? diag_usage("--%s takes %s, not '%s'", name_of(option), wanted, optarg) : GO_ON;
}

static int take_default_input(struct options *options)
{
    static char current_folder[] = ".", *default_inputs[] = {current_folder};
    if (!options->input_count) {
        options->inputs = default_inputs;
        options->input_count = 1;
    }
    return GO_ON;
}

static int check_tests(struct options *options)
{
    enum format format = options->style.format;
    if (!!options->line + !!options->function + !!options->changes.since +
            !!options->changes.patch + options->minimal >
        1)
        return diag_usage("give only one of --line, --function, --since, --patch and --minimal");
    if (format > FORMAT_JSON && format < FORMAT_NAMES)
        return diag_usage("the view tests takes --format=text, csv, json, names, ctest or gtest");
    if (format >= FORMAT_NAMES && (options->has_top || options->style.table))
        return diag_usage("tests takes --top and --table only for text, csv and json");
    return take_default_input(options);
}

static int check_coverage(struct options *options)
{
    if (options->style.format >= FORMAT_NAMES)
        return diag_usage("names, ctest and gtest are formats of the view tests");
    if (options->changes.since && options->changes.patch)
        return diag_usage("give --since or --patch, not both");
    enum format format = options->style.format;
    if (options->has_top && format != FORMAT_TEXT && format != FORMAT_CSV &&
        format != FORMAT_MARKDOWN)
        return diag_usage("coverage takes --top only for text, csv and markdown");
    if (!options->has_top && format == FORMAT_MARKDOWN)
        options->style.top = MARKDOWN_ROWS;
    return take_default_input(options);
}

static int check_stale(struct options *options)
{
    if (options->input_count < 2)
        return diag_usage("stale needs a .dpi, and then the folder that was built with it");
    if (!options->fail_under)
        return GO_ON;
    if (strpbrk(options->fail_under, "=,"))
        return diag_usage("stale takes one percentage, as in --fail-under=90");
    struct ratio percent = options->gate.percents[MEASURE_LINES];
    options->least_kept = (double)percent.numerator / (double)percent.denominator / PERCENT;
    return GO_ON;
}

/* `misfits` has, for each view, an option that was given and is not for it. */
static int check_view(struct options *options, const char *name, const int *misfits)
{
    enum view view = options->view = find_word(name, VIEW_NAMES, VIEWS);
    if (view == VIEWS)
        return diag_usage(
            "'%s' is not a view; start with one of coverage, tests, summary, functions, blocks, "
            "calls, ranks, diff, stale, callgrind, html and watch",
            name);
    if (misfits[view])
        return diag_usage("the view %s does not take --%s", name, name_of(misfits[view]));
    if (view == VIEW_DIFF && options->input_count != 2)
        return diag_usage("diff compares two inputs; for a side of several, give @LIST");
    if (view == VIEW_COVERAGE)
        return check_coverage(options);
    if (view == VIEW_TESTS)
        return check_tests(options);
    if (options->style.format > FORMAT_JSON)
        return diag_usage("the view %s takes --format=text, csv or json", name);
    if (view == VIEW_STALE && check_stale(options) != GO_ON)
        return STATUS_USAGE;
    if (!options->input_count)
        return diag_usage("no input is named");
    if ((view == VIEW_CALLGRIND || view == VIEW_HTML) && !options->output)
        return diag_usage("the view %s needs -o FILE", name);
    if (!options->has_top && options->style.format == FORMAT_TEXT)
        options->style.top = view == VIEW_HTML ? PAGE_ROWS : TEXT_ROWS;
    return GO_ON;
}

int options_parse(struct options *options, int argc, char **argv)
{
    int misfits[VIEWS] = {0};
    options->interval = 1;
    for (int option;
         (option = getopt_long(argc, argv, ":ho:" POLICY_SHORT_OPTIONS, OPTIONS, NULL)) != -1;) {
        int status = take_option(options, option, argv);
        if (status != GO_ON)
            return status;
        for (enum view view = 0; view < VIEWS; view++)
            if (!(views_of(option) >> view & 1))
                misfits[view] = option;
    }
    if (optind == argc)
        return diag_usage("no view is named");
    options->inputs = argv + optind + 1;
    options->input_count = (size_t)(argc - optind - 1);
    int status = check_view(options, argv[optind], misfits);
    if (options->output && strcmp(options->output, "-") == 0)
        options->output = NULL;
    return status;
}

void options_free(struct options *options)
{
    policy_free(&options->scope.policy);
    words_free(&options->scope.gcno_folders);
    words_free(&options->coverage.paths.includes);
    words_free(&options->coverage.paths.excludes);
}
