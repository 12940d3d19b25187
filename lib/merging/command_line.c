/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merging/command_line.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "merging/profmerge.h"
#include "profile/dpi.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char HELP[] =
    "Adds the counts in .dyn and .dpi files to the .gcda files that they name, exactly once.\n"
    "With -o, writes the sum of any profiles instead, and changes no input.\n"
    "An INPUT is a file, a folder, @LIST, or - for a list or a profile on standard input.\n"
    "\n"
    "  -o, --output=OUT        write a tree of .gcda files, or one file if OUT ends in "
    ".dpi\n" POLICY_HELP "      --dry-run           check everything, and write nothing\n"
    "      --json              print a summary as JSON\n"
    "  -q, --quiet             print only errors and warnings\n"
    "  -v, --verbose           name each file that is read or written\n"
    "  -h, --help              print this help\n"
    "      --version           print the version\n"
    "With -o:\n"
    "      --portable          write a profile to commit, for 'arctally gcc -fprofile-use=OUT'\n"
    "      --keep-labels       keep what each label covers in a .dpi, as for a coverage build\n"
    "  -w, --weight=N[,N...]   count the next inputs N times; the last N holds for the rest\n"
    "  -s, --scale=FACTOR      multiply the sum by a number such as 2, 0.5 or 1/3\n"
    "  -n, --normalise=N       scale the sum so that its largest count is N\n"
    "      --exclude-functions=PATTERN,...\n"
    "      --exclude-files=PATTERN,...\n"
    "                          clear the counts of these functions, or of those in these sources\n"
    "With --compact, each INPUT is a spool, which keeps its counts in fewer and smaller files:\n"
    "      --compact           and drop the counts of objects that were compiled from other "
    "sources\n"
    "      --all-ended         take the files of other hosts too: no program is running there\n"
    "      --drop-missing      also drop those of objects whose build folder is gone\n"
    "As Intel's profmerge, which reads PROF_DIR or the current folder and writes pgopti.dpi "
    "there:\n"
    "  -prof_dir DIR  -prof_dpi FILE  -a FILE...  -src_old DIR -src_new DIR\n"
    "  -exclude_funcs LIST  -exclude_files LIST  -dump  -verbose  -nologo\n"
    "\n"
    "Examples:\n";

enum {
    OPERAND = 1,
    OPTION_DRY_RUN = POLICY_END,
    OPTION_JSON,
    OPTION_PORTABLE,
    OPTION_KEEP_LABELS,
    OPTION_COMPACT,
    OPTION_ALL_ENDED,
    OPTION_DROP_MISSING,
    OPTION_VERSION,
    OPTION_EXCLUDE_FUNCTIONS,
    OPTION_EXCLUDE_FILES,
};

static const char SHORT_OPTIONS[] = "-:o:w:s:n:qvh" POLICY_SHORT_OPTIONS;

static const struct option OPTIONS[] = {
    {"output", required_argument, NULL, 'o'},
    {"weight", required_argument, NULL, 'w'},
    {"scale", required_argument, NULL, 's'},
    {"normalise", required_argument, NULL, 'n'},
    {"normalize", required_argument, NULL, 'n'},
    {"exclude-functions", required_argument, NULL, OPTION_EXCLUDE_FUNCTIONS},
    {"exclude-files", required_argument, NULL, OPTION_EXCLUDE_FILES},
    {"dry-run", no_argument, NULL, OPTION_DRY_RUN},
    {"json", no_argument, NULL, OPTION_JSON},
    {"keep-labels", no_argument, NULL, OPTION_KEEP_LABELS},
    {"portable", no_argument, NULL, OPTION_PORTABLE},
    {"compact", no_argument, NULL, OPTION_COMPACT},
    {"all-ended", no_argument, NULL, OPTION_ALL_ENDED},
    {"drop-missing", no_argument, NULL, OPTION_DROP_MISSING},
    {"quiet", no_argument, NULL, 'q'},
    {"verbose", no_argument, NULL, 'v'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, OPTION_VERSION},
    POLICY_OPTIONS,
    {0},
};

struct argument {
    const char *text;
    int64_t weight;
};

/* Lists are read only once the whole line is known to be right. */
struct parser {
    struct options *options;
    struct profmerge profmerge;
    struct argument *arguments;
    size_t argument_count;
    int64_t *weights;
    size_t weight_count, weights_used;
};

static void add_argument(struct parser *parser, const char *text)
{
    parser->weights_used += parser->weights_used < parser->weight_count;
    int64_t weight = parser->weights_used ? parser->weights[parser->weights_used - 1] : 1;
    *APPEND(parser->arguments, parser->argument_count) = (struct argument){text, weight};
}

static int check_weights(const struct parser *parser)
{
    if (parser->weights_used == parser->weight_count)
        return OPTIONS_GO_ON;
    return diag_usage("a weight has no input; put --weight before the inputs that it is for");
}

static int parse_weights(struct parser *parser, const char *list)
{
    int status = check_weights(parser);
    char *copy = xstrdup(list), *rest = copy;
    for (const char *word; status == OPTIONS_GO_ON && (word = strsep(&rest, ","));)
        if (!number_parse(word, 0, INT64_MAX, APPEND(parser->weights, parser->weight_count)))
            status = diag_usage("--weight takes whole numbers, not '%s'", list);
    free(copy);
    return status;
}

static int parse_value(struct parser *parser, int option, const char *value)
{
    struct options *options = parser->options;
    if (option == 'w')
        return parse_weights(parser, value);
    if (option == 's' && !number_parse_ratio(value, &options->scale))
        return diag_usage("--scale takes a number such as 2, 0.5 or 1/3, not '%s'", value);
    if (option == 'n' && !number_parse(value, 1, INT64_MAX, &options->normalise))
        return diag_usage("--normalise takes a whole number above 0, not '%s'", value);
    if (option == 'o' && (!*value || strcmp(value, "-") == 0))
        return diag_usage("-o takes a folder, or a name that ends in " DPI_SUFFIX);
    if (option == 'o') {
        free(options->output);
        options->output = xstrdup(value);
        options->output_is_dpi = false;
    }
    if (option == OPTION_EXCLUDE_FUNCTIONS)
        words_add_list(&options->exclusion.functions, value);
    if (option == OPTION_EXCLUDE_FILES)
        words_add_list(&options->exclusion.files, value);
    if (option == OPERAND)
        add_argument(parser, value);
    return OPTIONS_GO_ON;
}

static int parse_option(struct parser *parser, int option, char **argv)
{
    struct options *options = parser->options;
    if (option == '?' || option == ':')
        return diag_bad_option(option, argv);
    if (option == 'h')
        printf("Usage: %s [OPTION...] [-o OUT] INPUT...\n%s%s\n"
               "Exit status: 0 done, 1 failed, 2 wrong usage.\n",
               program_invocation_short_name, HELP, options->examples);
    if (option == OPTION_VERSION)
        diag_version(program_invocation_short_name);
    if (option == 'h' || option == OPTION_VERSION)
        return STATUS_DONE;
    if (policy_has_option(option))
        return policy_parse(&options->policy, option, optarg) ? OPTIONS_GO_ON : STATUS_USAGE;
    options->dry_run |= option == OPTION_DRY_RUN;
    options->json |= option == OPTION_JSON;
    options->keep_labels |= option == OPTION_KEEP_LABELS;
    options->portable |= option == OPTION_PORTABLE;
    options->compact |= option == OPTION_COMPACT;
    options->all_ended |= option == OPTION_ALL_ENDED;
    options->drop_missing |= option == OPTION_DROP_MISSING;
    options->quiet |= option == 'q';
    options->verbose |= option == 'v';
    return optarg ? parse_value(parser, option, optarg) : OPTIONS_GO_ON;
}

static int parse_line(struct parser *parser, int argc, char **argv)
{
    int status = OPTIONS_GO_ON;
    while (status == OPTIONS_GO_ON && optind < argc) {
        enum profmerge_result result =
            profmerge_parse(&parser->profmerge, parser->options, argv, &optind);
        if (result == PROFMERGE_MISUSED)
            return STATUS_USAGE;
        if (result == PROFMERGE_TAKEN)
            continue;
        int option = getopt_long(argc, argv, SHORT_OPTIONS, OPTIONS, NULL);
        while (option == -1 && optind < argc)
            add_argument(parser, argv[optind++]);
        if (option != -1)
            status = parse_option(parser, option, argv);
    }
    return status == OPTIONS_GO_ON ? check_weights(parser) : status;
}

static int check_together(const struct parser *parser)
{
    const struct options *options = parser->options;
    if (options->scale.denominator && options->normalise)
        return diag_usage("--scale and --normalise exclude each other");
    if (options->portable && !(options->output && name_ends_with(options->output, DPI_SUFFIX)))
        return diag_usage("--portable needs -o, with a name that ends in " DPI_SUFFIX);
    if (options->keep_labels &&
        (options->portable || !options->output || !name_ends_with(options->output, DPI_SUFFIX)))
        return diag_usage("--keep-labels needs -o with a name that ends in " DPI_SUFFIX
                          ", and no --portable");
    if (options->portable && options->dump)
        return diag_usage("-dump and --portable exclude each other; use arctally-dump afterwards");
    const struct selection *selection = &options->policy.selection;
    if (options->compact && (options->output || selection->labels.count || selection->hosts.count ||
                             selection->jobs.count || selection->rank_count))
        return diag_usage("--compact takes whole spools, and no -o");
    if (!options->compact && (options->all_ended || options->drop_missing))
        return diag_usage("--all-ended and --drop-missing need --compact");
    if (options->dump && options->json)
        return diag_usage("-dump and --json exclude each other");
    if (!options->output &&
        (parser->weight_count || options->scale.denominator || options->normalise ||
         options->exclusion.functions.count || options->exclusion.files.count))
        return diag_usage("a merge in place adds counts as they are; weights, scaling and "
                          "exclusions need -o");
    return OPTIONS_GO_ON;
}

int options_parse(struct options *options, int argc, char **argv)
{
    struct parser parser = {.options = options};
    int status = parse_line(&parser, argc, argv);
    if (status == OPTIONS_GO_ON &&
        !profmerge_finish(&parser.profmerge, options, parser.argument_count > 0))
        status = STATUS_USAGE;
    if (status == OPTIONS_GO_ON)
        status = check_together(&parser);
    size_t count = options->leave_operands ? 0 : parser.argument_count;
    for (size_t i = 0; status == OPTIONS_GO_ON && i < count; i++)
        if (!operands_add(&options->operands, parser.arguments[i].text, parser.arguments[i].weight))
            status = STATUS_FAILED;
    options->output_is_dpi |= options->output && name_ends_with(options->output, DPI_SUFFIX);
    options->policy.renaming.confine = options->output && !options->output_is_dpi;
    free(parser.arguments);
    free(parser.weights);
    return status;
}

void options_free(struct options *options)
{
    policy_free(&options->policy);
    operands_free(&options->operands);
    words_free(&options->exclusion.functions);
    words_free(&options->exclusion.files);
    free(options->output);
}
