/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "doctor/optimised.h"

#include "cli/memory.h"
#include "cli/number.h"
#include "doctor/findings.h"
#include "portable/any_dpi.h"
#include "portable/fit_record.h"

#include <inttypes.h>

/* The sum of the records that name one profile. */
struct profile_use {
    uint64_t id;
    size_t units, exact, matched, estimated;
};

struct profile_uses {
    struct profile_use *items;
    size_t count;
};

static struct profile_uses read_uses(const struct image *image)
{
    struct profile_uses uses = {0};
    struct scratch scratch = heap_scratch();
    struct cursor section = image_read(image, image_section(image, FIT_SECTION));
    struct span rest = cursor_span(&section, cursor_left(&section));
    for (struct fit_record record; fit_record_find(&rest, &record, &scratch);) {
        size_t at = 0;
        while (at < uses.count && uses.items[at].id != record.profile_id)
            at++;
        if (at == uses.count)
            *APPEND(uses.items, uses.count) = (struct profile_use){.id = record.profile_id};
        uses.items[at].units++;
        uses.items[at].exact += record.exact;
        uses.items[at].matched += record.matched;
        uses.items[at].estimated += record.estimated;
    }
    scratch_release(&scratch);
    return uses;
}

static bool asks_for_profile(const struct unit *unit)
{
    return unit_option(unit, "-fprofile-use") && !unit_option(unit, "-fno-profile-use");
}

bool was_built_with_profile(const struct image *image, const struct units *units)
{
    for (size_t i = 0; i < units->count; i++)
        if (asks_for_profile(&units->items[i]))
            return true;
    return image_section(image, FIT_SECTION) != NULL;
}

static void check_sources(const struct image *image, const struct units *units, bool has_records)
{
    struct cases unrecorded = {0}, without = {0};
    for (const struct unit *unit = units->items; unit < units->items + units->count; unit++) {
        if (asks_for_profile(unit) && !has_records)
            cases_add(&unrecorded, unit->path);
        else if (!asks_for_profile(unit) && unit_option(unit, "-g"))
            cases_add(&without, unit->path);
    }
    if (unrecorded.count)
        fact("profile", "%s, with -fprofile-use; whether GCC found counts is not recorded",
             cases_text(&unrecorded));
    if (without.count) {
        finding(NOTE, "%s has code that was compiled with no profile: %s", image->path,
                cases_text(&without));
        remedy("if it is your code, compile it with arctally and -fprofile-use=FILE.dpi too");
    }
}

void optimised_describe(const struct image *image, const struct units *units)
{
    struct profile_uses uses = read_uses(image);
    size_t with_counts = 0, estimated = 0;
    for (const struct profile_use *use = uses.items; use < uses.items + uses.count; use++) {
        fact("profile", "the .dpi %016" PRIx64 ", in %zu unit%s", use->id, use->units,
             plural(use->units));
        fact("functions", "%zu unchanged, %zu matched, %zu with GCC's estimates", use->exact,
             use->matched, use->estimated);
        with_counts += use->exact + use->matched;
        estimated += use->estimated;
    }
    if (estimated > with_counts) {
        finding(with_counts ? NOTE : PROBLEM, "the profile had counts for %s functions of %s",
                with_counts ? "less than half of the" : "none of the", image->path);
        remedy("train again; 'arctally-report stale FILE.dpi %s' shows what no longer fits",
               quoted(image->path));
    }
    check_sources(image, units, uses.count > 0);
}

void optimised_require(const struct image *image, const char *profile_path)
{
    struct scratch memory;
    struct portable_file profile;
    const char *failure = portable_open_path(&profile, profile_path, &memory);
    if (failure) {
        finding(PROBLEM, "%s cannot be compared with %s", image->path, profile_path);
        remedy("%s", failure);
        return;
    }
    struct profile_uses uses = read_uses(image);
    size_t own = 0, other = 0;
    for (const struct profile_use *use = uses.items; use < uses.items + uses.count; use++)
        *(use->id == profile.id ? &own : &other) += use->units;
    fact("compared", "%s with %s, which is %016" PRIx64, own ? "built" : "not built", profile_path,
         profile.id);
    if (own && !other)
        return;
    if (other)
        finding(own ? NOTE : PROBLEM, "%s has %zu unit%s built with another profile than %s",
                image->path, other, plural(other), profile_path);
    else
        finding(PROBLEM, "%s was not built with %s, or with any .dpi", image->path, profile_path);
    remedy("build it again with CC='arctally gcc', and with -fprofile-use=%s among the flags",
           quoted(profile_path));
}
