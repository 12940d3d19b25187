/* SPDX-License-Identifier: GPL-3.0-or-later */
/* GCC's headers, in the order that they need, and all that differs between its versions.
 *
 * The standard headers come first and here, since GCC's forbid some of the names that they use. */
#ifndef ARCTALLY_PLUGIN_GCC_H
#define ARCTALLY_PLUGIN_GCC_H

#include "plugin/format.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iterator>
#include <map>
#include <memory>
#include <queue>
#include <set>
#include <unordered_map>
#include <vector>

#include <sys/mman.h>

// clang-format off
#include <gcc-plugin.h>
#include <backend.h>
#include <target.h>
#include <rtl.h>
#include <tree.h>
#include <gimple.h>
#include <cfghooks.h>
#include <tree-pass.h>
#include <memmodel.h>
#include <tm_p.h>
#include <ssa.h>
#include <emit-rtl.h>
#include <cgraph.h>
#include <diagnostic-core.h>
#include <alias.h>
#include <attribs.h>
#include <builtins.h>
#include <cfganal.h>
#include <cfgloop.h>
#include <context.h>
#include <file-prefix-map.h>
#include <flags.h>
#include <fold-const.h>
#include <gimple-iterator.h>
#include <gimple-fold.h>
#include <langhooks.h>
#include <opts.h>
#include <output.h>
#include <predict.h>
#include <sreal.h>
#include <stor-layout.h>
#include <toplev.h>
#include <tree-cfg.h>
#include <tree-cfgcleanup.h>
#include <tree-dfa.h>
#include <tree-eh.h>
#include <tree-into-ssa.h>
#include <tree-scalar-evolution.h>
#include <tree-ssa-loop.h>
#include <tree-ssa-loop-niter.h>
#include <value-prof.h>
#include <varasm.h>
#include <bversion.h>
#if BUILDING_GCC_MAJOR >= 16 /* Debian's copy for GCC 11 does not compile. */
#include <coverage.h>
#else
void coverage_init(const char *);
#endif
int gcov_close();
// clang-format on

namespace arctally {

/* Writing a .gcno that the user did not ask for must not bring its warning. */
inline void silence_notes_warning()
{
#if BUILDING_GCC_MAJOR >= 12
    warn_coverage_invalid_linenum = 0;
#endif
}

inline void silence_statement(gimple *statement)
{
#if BUILDING_GCC_MAJOR >= 12
    suppress_warning(statement);
#else
    gimple_set_no_warning(statement, true);
#endif
}

/* Applies -fprofile-prefix-map, which came with GCC 12. */
inline const char *map_profile_path(const char *path)
{
#if BUILDING_GCC_MAJOR >= 12
    return remap_profile_filename(path);
#else
    return path;
#endif
}

/* GCC 16 opens the .gcno only in its `profile` pass, and only if the flag is still on then. */
inline void have_gcc_open_notes()
{
#if BUILDING_GCC_MAJOR >= 16
    coverage_init_file();
#endif
}

/* The C++ front end exempts the null tests that it makes itself. GCC 11 has one flag for all
 * warnings, which parentheses set too. */
inline bool is_exempt_from_null_warnings(gimple *test)
{
#if BUILDING_GCC_MAJOR >= 12
    return warning_suppressed_p(test, OPT_Wnonnull_compare);
#else
    return gimple_no_warning_p(test);
#endif
}

/* Whether GCC will add counters of any kind. */
inline bool gcc_instruments()
{
#if BUILDING_GCC_MAJOR >= 15
    return profile_arc_flag || condition_coverage_flag || path_coverage_flag;
#elif BUILDING_GCC_MAJOR == 14
    return profile_arc_flag || condition_coverage_flag;
#else
    return profile_arc_flag;
#endif
}

inline void turn_off_instrumentation()
{
    profile_arc_flag = 0;
#if BUILDING_GCC_MAJOR >= 14
    condition_coverage_flag = 0;
#endif
#if BUILDING_GCC_MAJOR >= 15
    path_coverage_flag = 0;
#endif
}

/* Whether the instructions of emit_x86.cc can be used. */
inline bool has_x86_64_assembly()
{
#ifdef TARGET_80387
    return TARGET_LP64 && ix86_asm_dialect == ASM_ATT &&
           (ix86_cmodel == CM_SMALL || ix86_cmodel == CM_SMALL_PIC);
#else
    return false;
#endif
}

/* An instruction that reads the thread pointer into operand 0. */
inline const char *thread_pointer_assembly()
{
#ifdef TARGET_80387
    return "{movq %%fs:0, %0|mov %0, QWORD PTR fs:0}";
#else
    return "mrs %0, tpidr_el0";
#endif
}

/* The flags of a section that the linker must keep although no code refers to it. */
inline const char *retained_section_flags()
{
#if defined HAVE_GAS_SHF_GNU_RETAIN && HAVE_GAS_SHF_GNU_RETAIN
    return "aR";
#else
    return "a";
#endif
}

} // namespace arctally

#endif
