/* SPDX-License-Identifier: GPL-3.0-or-later */
/* arctally-doctor: says why there is no profile. */
#include "cli/memory.h"
#include "cli/number.h"
#include "doctor/direct.h"
#include "doctor/environment.h"
#include "doctor/findings.h"
#include "doctor/installation.h"
#include "doctor/optimised.h"
#include "doctor/processor.h"
#include "doctor/sources.h"
#include "doctor/spool.h"
#include "portable/fit_record.h"

#include <getopt.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static const char HELP[] =
    "Usage: arctally-doctor [--ignore=PATTERN]... [--profile=FILE.dpi] PROGRAM [LIBRARY...]\n"
    "       arctally-doctor [--compiler=COMMAND]...\n"
    "Says why there is no profile: what is instrumented in PROGRAM and its libraries, where\n"
    "its counts go in this environment, and what is there now. PROGRAM is never run.\n"
    "Name any LIBRARY that it loads with dlopen. With no PROGRAM, checks the installation.\n"
    "Of a release build, it says whether it was optimised with a profile.\n"
    "\n"
    "      --profile=FILE.dpi  check that PROGRAM and each LIBRARY were built with this one\n"
    "      --compiler=COMMAND  check the installation with this compiler or MPI wrapper\n"
    "      --ignore=PATTERN    pass over these sources, folders or libraries, such as vendored "
    "code\n"
    "  -h, --help              print this help\n"
    "      --version           print the version\n"
    "\n"
    "As a compute node sees it:\n"
    "  ARCTALLY_DIR=$PWD/spool srun -n 1 arctally-doctor ./app\n"
    "\n"
    "Exit status: 0 if there is no problem, 1 if there is one, 2 for wrong usage.\n";

enum { OPTION_COMPILER = 256, OPTION_IGNORE, OPTION_PROFILE, OPTION_VERSION, GO_ON = -1 };

static const struct option OPTIONS[] = {
    {"compiler", required_argument, NULL, OPTION_COMPILER},
    {"ignore", required_argument, NULL, OPTION_IGNORE},
    {"profile", required_argument, NULL, OPTION_PROFILE},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, OPTION_VERSION},
    {0},
};

/* Returns GO_ON or an exit status. */
static int parse(int argc, char **argv, struct words *compilers, struct words *ignored,
                 const char **profile)
{
    for (int option; (option = getopt_long(argc, argv, ":h", OPTIONS, NULL)) != -1;) {
        if (option == OPTION_COMPILER) {
            words_add(compilers, optarg);
            continue;
        }
        if (option == OPTION_IGNORE) {
            words_add_list(ignored, optarg);
            continue;
        }
        if (option == OPTION_PROFILE) {
            *profile = optarg;
            continue;
        }
        if (option == 'h')
            fputs(HELP, stdout);
        else if (option == OPTION_VERSION)
            diag_version("arctally-doctor");
        else
            return diag_bad_option(option, argv);
        return STATUS_DONE;
    }
    if (compilers->count && optind < argc)
        return diag_usage("--compiler checks the installation, and takes no program");
    if (*profile && optind == argc)
        return diag_usage("--profile needs a program to compare with");
    return GO_ON;
}

static bool changes_identity(const struct stat *status)
{
    return (status->st_mode & S_ISUID && status->st_uid != getuid()) ||
           (status->st_mode & S_ISGID && status->st_gid != getgid());
}

static void add_file(struct program *program, const char *path)
{
    struct refusal refusal;
    struct image *image = image_open(path, &refusal);
    if (!image) {
        finding(PROBLEM, "%s %s", path, refusal.cause);
        remedy("%s", refusal.remedy);
        return;
    }
    if (!image_is_native(image)) {
        finding(PROBLEM, "%s is for another architecture, %s, and cannot run on this machine", path,
                image_machine(image));
        remedy("run it, and arctally-doctor, on a machine of that kind");
    }
    if (!program->count)
        program->is_privileged = changes_identity(&image->status);
    program_add(program, image)->is_named = true;
}

/* Returns whether it was built with a profile. `profile` is the one that it must be, or null. */
static bool check_module(const struct program *program, const struct module *module,
                         const char *profile)
{
    static const char *const runtimes[] = {[BY_NOBODY] = "not instrumented",
                                           [BY_LIBGCOV] = "linked with libgcov",
                                           [BY_ARCTALLY] = "linked with arctally's runtime"};
    struct units units = units_read(module->image);
    bool is_optimised = was_built_with_profile(module->image, &units);
    heading("%s: %s, %s%s", module->image->path, image_machine(module->image),
            is_optimised ? "built with a profile, " : "", runtimes[module->runtime]);
    if (is_optimised)
        optimised_describe(module->image, &units);
    if (profile)
        optimised_require(module->image, profile);
    if (module->runtime != BY_NOBODY || !(is_optimised || profile))
        sources_check(program, module, &units);
    if (image_is_native(module->image))
        processor_check(&units);
    return is_optimised;
}

static void list_libraries(const struct program *program)
{
    if (program->count > 1)
        heading("Libraries");
    for (size_t i = 1; i < program->count; i++)
        fact(counting_name(program->modules[i]->runtime), "%s", program->modules[i]->image->path);
}

/* Returns whether anything is. */
static bool check_instrumented(const struct program *program)
{
    struct cases plain = {0};
    bool has_counters = false;
    for (size_t i = 0; i < program->count; i++) {
        const struct module *module = program->modules[i];
        has_counters |= module->object_count > 0;
        if (i && !module->object_count && (module->is_named || !module->is_of_system) &&
            !program_ignores(program, module->image->path))
            cases_add(&plain, module->image->path);
    }
    const struct module *first = program->modules[0];
    if (!has_counters) {
        finding(PROBLEM, "nothing in %s is instrumented, and it was not built with a .dpi",
                first->image->path);
        remedy("compile and link it with CC='arctally gcc', and with -fprofile-generate or "
               "--coverage among the flags to count, or -fprofile-use=FILE.dpi for a release");
        return false;
    }
    if (first->runtime == BY_NOBODY) {
        finding(NOTE,
                "only libraries of %s are instrumented, so without a spool their counts are "
                "lost at a signal, _exit or exec",
                first->image->path);
        remedy("link the program with arctally gcc --coverage, or set ARCTALLY_DIR");
    }
    if (plain.count) {
        finding(NOTE, "%s is not instrumented", cases_text(&plain));
        remedy("if it is your code, build it with arctally too");
    }
    return true;
}

/* Each library stays open, and a program may have more than the usual limit. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static void check_program(char *const *paths, struct words ignored, const char *profile)
{
    struct program program = {.ignored = ignored};
    allow_many_files();
    do
        add_file(&program, *paths);
    while (program.count && *++paths);
    if (!program.count)
        return;

    bool is_release = profile != NULL, counts = false;
    for (size_t i = 0; i < program.count; i++) {
        const struct module *module = program.modules[i];
        bool is_ours = module->runtime != BY_NOBODY || image_section(module->image, FIT_SECTION);
        counts |= module->object_count > 0;
        if (module->is_named || (is_ours && !program_ignores(&program, module->image->path)))
            is_release |= check_module(&program, module, module->is_named ? profile : NULL);
    }
    if (is_release && !counts)
        return;
    list_libraries(&program);
    bool has_counters = check_instrumented(&program);
    direct_check_names(&program);
    if (has_counters && image_is_native(program.modules[0]->image)) {
        environment_check(&program);
        direct_check(&program);
        spools_check(&program);
    }
}

int main(int argc, char **argv)
{
    struct words compilers = {0}, ignored = {0};
    const char *profile = NULL;
    int status = parse(argc, argv, &compilers, &ignored, &profile);
    if (status != GO_ON)
        return diag_finish(status);
    if (optind < argc)
        check_program(argv + optind, ignored, profile);
    else
        installation_check(&compilers);
    return diag_finish(findings_conclude());
}
