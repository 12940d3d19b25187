/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/use/use.h"

#include "plugin/notes_file.h"
#include "plugin/trees.h"
#include "plugin/use/child.h"
#include "plugin/use/command_line.h"
#include "plugin/use/size_warnings.h"

namespace arctally {
namespace {

struct profile_use {
    const char *path;
    scratch memory;
    portable_file file;
    std::vector<node_change> changes;
    int user_correction;
};

profile_use *in_use;

ATTRIBUTE_NORETURN void refuse(const std::string &cause)
{
    fatal_error(UNKNOWN_LOCATION, "arctally: %s: %s", in_use->path, cause.c_str());
}

void open_profile(void *, void *)
{
    if (const char *failure = portable_open_path(&in_use->file, in_use->path, &in_use->memory))
        refuse(failure);
}

/* GCC too passes over a TMPDIR that it cannot write to. */
std::string temporary_folder()
{
    const char *folder = getenv("TMPDIR");
    return folder && access(folder, W_OK | X_OK) == 0 ? folder : P_tmpdir;
}

/* One temporary file holds first the child's notes and then the counts. GCC adds the suffix. */
class temporary_gcda {
public:
    temporary_gcda() : path(temporary_folder() + "/arctally-XXXXXX" + suffix)
    {
        const int descriptor = mkstemps(&path[0], int(suffix.size()));
        if (descriptor < 0)
            refuse("cannot make " + path + ": " + xstrerror(errno) +
                   "; set TMPDIR to another folder");
        close(descriptor);
    }
    ~temporary_gcda() { unlink(path.c_str()); }

    /* Writes the counts, and has GCC load them in place of the unit's own .gcda. */
    bool load_into_gcc(const std::string &bytes) const
    {
        std::ofstream file(path);
        file << bytes;
        file.close();
        if (!file)
            return false;
        const int wants_notes = flag_test_coverage;
        flag_test_coverage = 0;
        profile_data_prefix = nullptr;
        coverage_init(path.substr(0, path.size() - suffix.size()).c_str());
        flag_test_coverage = wants_notes;
        return true;
    }

    const std::string suffix = ".gcda";
    std::string path;
};

child_report hand_counts_to_gcc(opt_pass *profile_pass)
{
    const temporary_gcda temporary;
    child_report report = fit_in_child(profile_pass, in_use->file, in_use->memory, temporary.path);
    if (report.failure.empty() && !report.gcda.empty() && !temporary.load_into_gcc(report.gcda))
        report.failure = describe_unwritable(temporary.path);
    return report;
}

/* For a build that also counts: gives GCC back the names of the unit's own .gcda and .gcno. */
void restore_own_files()
{
    profile_data_prefix = requested_gcda_folder();
    if (gcc_instruments())
        request_notes_file();
    flag_branch_probabilities = 0;
    coverage_init(aux_base_name);
    flag_branch_probabilities = 1;
    open_notes_file();
}

/* An object for link-time optimisation gets the record twice: as a section, for whoever reads the
 * object, and as a top-level asm, which reaches the program. */
void write_fit_record(const std::string &record)
{
    const std::string owner("arctally", sizeof "arctally"), align = "\t.balign 4\n";
    const std::string text = "\t.pushsection " FIT_SECTION ",\"\",%note\n" + align + "\t.long " +
                             std::to_string(owner.size()) + ", " + std::to_string(record.size()) +
                             ", " + std::to_string(FIT_NOTE_TYPE) + "\n" + data_directives(owner) +
                             align + data_directives(record) + align + "\t.popsection\n";
    if (flag_generate_lto)
        symtab->finalize_toplevel_asm(build_string(text.size() + 1, text.c_str()));
    if (asm_out_file && !(flag_generate_lto && flag_fat_lto_objects))
        fputs(text.c_str(), asm_out_file);
}

void before_profile_pass(opt_pass *profile_pass)
{
    /* New functions have no counts, and that is no cause for a warning. Of one that has callers
     * with counts, GCC is silent only if it may correct the profile. */
    warn_missing_profile = 0;
    in_use->user_correction = flag_profile_correction;
    flag_profile_correction = 1;

    /* GCC can have only one of its notes and counts files open. */
    gcov_close();
    child_report report = hand_counts_to_gcc(profile_pass);
    if (!report.failure.empty())
        refuse(report.failure);
    if (gcc_instruments() || flag_test_coverage)
        restore_own_files();
    write_fit_record(report.fit_record);
    in_use->changes = std::move(report.changes);
}

/* Indirect calls name their targets by portable ids. GCC looks those up later, and with -flto in
 * the whole program, so every function takes its portable id in place of GCC's. */
void after_profile_pass(opt_pass *)
{
    flag_profile_correction = in_use->user_correction;
    for (const node_change &change : in_use->changes) {
        if (change.portable_id)
            change.node->profile_id = int(change.portable_id);
        tree decl = change.node->decl;
        if (change.forbids_inlining && !DECL_DECLARED_INLINE_P(decl) &&
            !DECL_DISREGARD_INLINE_LIMITS(decl))
            DECL_UNINLINABLE(decl) = 1;
    }
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
        silence_specialised_calls(DECL_STRUCT_FUNCTION(node->decl));
}

class use_pass final : public simple_ipa_opt_pass {
public:
    use_pass(const char *pass_name, void (*work)(opt_pass *))
        : simple_ipa_opt_pass(
              {SIMPLE_IPA_PASS, pass_name, OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0}, g),
          run(work)
    {
    }

    unsigned execute(function *) override
    {
        run(next);
        return 0;
    }

private:
    void (*run)(opt_pass *next_pass);
};

} // namespace

void register_profile_use(const char *plugin_name, const char *path)
{
    in_use = new profile_use();
    in_use->path = path;
    add_to_dependencies(path);
    hide_profile_folder();
    register_callback(plugin_name, PLUGIN_START_UNIT, open_profile, nullptr);
    register_pass_info places[] = {
        {new use_pass("*arctally_fit", before_profile_pass), "profile", 1, PASS_POS_INSERT_BEFORE},
        {new use_pass("*arctally_fitted", after_profile_pass), "profile", 1,
         PASS_POS_INSERT_AFTER}};
    for (register_pass_info &place : places)
        register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
}

} // namespace arctally
