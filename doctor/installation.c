/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "doctor/installation.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "doctor/findings.h"
#include "doctor/module.h"
#include "doctor/tool.h"

#include <errno.h>
#include <fnmatch.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct trial {
    const char *launcher, *folder;
    const char *compiler;
    enum severity severity; /* Of whatever is wrong with this compiler. */
};

static const char *first_line(const char *text)
{
    return xasprintf("%.*s", (int)strcspn(text, "\n"), text);
}

/* The launcher's messages read "arctally: CAUSE; REMEDY". */
static void pass_on(const struct trial *trial, const char *output)
{
    const char *cause = first_line(output), *start = strstr(cause, ": ");
    cause = start ? start + strlen(": ") : cause;
    const char *advice = strrchr(cause, ';');
    finding(trial->severity, "%.*s", (int)(advice ? (size_t)(advice - cause) : strlen(cause)),
            cause);
    remedy("%s", advice ? advice + strspn(advice, "; ") : "install arctally again");
}

/* Null if it cannot be written. */
static const char *write_sample(const struct trial *trial)
{
    bool is_fortran =
        !fnmatch("*@(fort|f77|f9[05]|f08)*", name_base(trial->compiler), FNM_EXTMATCH);
    const char *path = name_join(trial->folder, is_fortran ? "sample.f90" : "sample.c");
    FILE *file = fopen(path, "we");
    if (!file)
        return NULL;
    fputs(is_fortran ? "end\n" : "int main(void) { return 0; }\n", file);
    return fclose(file) == 0 ? path : NULL;
}

static bool has_counters(const char *path)
{
    struct image *image = image_open(path, &(struct refusal){0});
    return image && module_count(module_of_image(image), BY_ARCTALLY);
}

static void try_building(const struct trial *trial, const char *plugin, const char *runtime)
{
    const char *object = name_join(trial->folder, "sample.o");
    const char *program = name_join(trial->folder, "sample"), *source = write_sample(trial);
    char *output = strerror(errno);
    bool compiles = source && TOOL_RUN(&output, trial->launcher, trial->compiler, "--coverage",
                                       "-c", source, "-o", object);
    fact("plugin", "%s: %s", plugin, compiles ? "loads" : "fails");
    bool links = compiles && TOOL_RUN(&output, trial->launcher, trial->compiler, "--coverage",
                                      object, "-o", program);
    if (compiles)
        fact("runtime", "%s: %s", runtime, links ? "links" : "fails");
    if (!links) {
        finding(trial->severity, "%s cannot %s an instrumented program: %s", trial->compiler,
                compiles ? "link" : "compile", first_line(output));
        remedy("if it builds other programs, build arctally for it again: make clean, then make "
               "with TARGET_GCC set to its gcc");
    } else if (!has_counters(program)) {
        finding(trial->severity, "%s silently leaves code uninstrumented", trial->compiler);
        remedy("it is a wrapper that drops options; name the compiler behind it");
    }
}

/* "x86_64-linux-gnu-gcc-12" goes with "x86_64-linux-gnu-gcov-12". */
static const char *gcov_of(const char *compiler)
{
    static const char *const drivers[] = {"gcc", "g++", "gfortran"};
    for (size_t i = 0; i < sizeof drivers / sizeof *drivers; i++) {
        const char *found = strstr(name_base(compiler), drivers[i]);
        if (!found)
            continue;
        const char *own =
            xasprintf("%.*sgcov%s", (int)(found - compiler), compiler, found + strlen(drivers[i]));
        return tool_find(own) ? own : "gcov";
    }
    return "gcov";
}

/* It introduces itself as "gcov (VENDOR) 12.2.0", and reads the files of only that version. */
static void check_gcov(const struct trial *trial, const char *version)
{
    const char *gcov = gcov_of(trial->compiler);
    char *output;
    bool runs = TOOL_RUN(&output, gcov, "--version");
    const char *answer = first_line(output), *last_dot = strrchr(version, '.');
    const char *wanted = xasprintf(") %.*s.", last_dot ? (int)(last_dot - version) : 0, version);
    fact("gcov", "%s", answer);
    if (!runs || !strstr(answer, wanted)) {
        finding(trial->severity, "%s cannot read the profiles of %s, which is GCC %s: %s", gcov,
                trial->compiler, version, answer);
        remedy("put that GCC's gcov first on PATH, or name it: lcov --gcov-tool, gcovr "
               "--gcov-executable");
    }
}

static void check_compiler(const struct trial *trial)
{
    char *plugin;
    heading("%s", trial->compiler);
    if (!TOOL_RUN(&plugin, trial->launcher, "--print-plugin", trial->compiler)) {
        fact("plugin", "none");
        pass_on(trial, plugin);
        return;
    }
    const char *version = name_folder(plugin), *target = name_folder(version);
    fact("compiler", "GCC %s for %s", name_base(version), name_base(target));
    try_building(trial, plugin, name_join(target, "libarctally.a"));
    check_gcov(trial, name_base(version));
}

static bool check_launcher(const char *launcher)
{
    char *output;
    bool runs = TOOL_RUN(&output, launcher, "--version");
    heading("Installation");
    fact("launcher", "%s: %s", launcher, first_line(output));
    if (!runs || !name_ends_with(first_line(output), " " ARCTALLY_VERSION)) {
        finding(PROBLEM, "%s is not the launcher of arctally " ARCTALLY_VERSION, launcher);
        remedy("install arctally again, as a whole");
        return runs;
    }
    const char *found = tool_find("arctally"), *real = found ? realpath(found, NULL) : NULL;
    if (!real || strcmp(real, launcher) != 0) {
        finding(NOTE, "the arctally on PATH is %s", found ? found : "missing");
        remedy("put %s first on PATH", name_folder(launcher));
    }
    return true;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void check_compilers(struct trial trial, const struct words *compilers)
{
    static const char *const others[] = {"g++", "gfortran", "mpicc", "mpicxx", "mpif90"};
    for (size_t i = 0; i < compilers->count || !i; i++) {
        trial.compiler = compilers->count ? compilers->items[i] : "gcc";
        check_compiler(&trial);
    }
    trial.severity = NOTE;
    for (size_t i = 0; !compilers->count && i < sizeof others / sizeof *others; i++) {
        trial.compiler = others[i];
        if (tool_find(others[i]))
            check_compiler(&trial);
    }
}

void installation_check(const struct words *compilers)
{
    const char *self = realpath("/proc/self/exe", NULL), *temporary = getenv("TMPDIR");
    if (!self) {
        finding(PROBLEM, "/proc/self/exe: %s", strerror(errno));
        remedy("mount /proc, so that the plugin can be found");
        return;
    }
    const char *launcher = name_join(name_folder(self), "arctally");
    if (!check_launcher(launcher))
        return;
    char *folder = name_join(temporary && *temporary ? temporary : P_tmpdir, "arctally-XXXXXX");
    if (!mkdtemp(folder)) {
        finding(PROBLEM, "no sample can be built in %s: %s", name_folder(folder), strerror(errno));
        remedy("set TMPDIR to a folder that you may write to");
        return;
    }
    check_compilers((struct trial){launcher, folder, .severity = PROBLEM}, compilers);
    nftw(folder, remove_one, 1, FTW_DEPTH | FTW_PHYS);
}
