/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/use/child.h"

#include "plugin/use/encoding.h"
#include "plugin/use/fitting.h"
#include "plugin/use/rehearsal.h"

namespace arctally {
namespace {

std::string absolute_source()
{
    std::string path = main_input_filename;
    if (!IS_ABSOLUTE_PATH(path))
        path = getpwd() + ("/" + path);
    name_resolve(&path[0]);
    return path.c_str();
}

child_report fit_profile(opt_pass *profile_pass, portable_file &profile, scratch &memory,
                         const std::string &temporary)
{
    child_report report;
    const rehearsal seen = rehearse(profile_pass, temporary);
    if (!seen.gcov_version) {
        report.failure = describe_unwritable(temporary);
        return report;
    }
    profile_lookup lookup(profile, memory);
    const unit_fit fit = fit_unit(seen.functions, absolute_source(), lookup, memory);
    if (profile.cursor.error) {
        report.failure = portable_describe_damage(&profile);
        return report;
    }
    report.gcda = encode_gcda(seen.functions, fit, seen.gcov_version, memory);
    report.fit_record = encode_fit_record(seen.functions, fit, profile.id, memory);
    for (size_t i = 0; i < seen.nodes.size(); i++)
        report.changes.push_back(
            {seen.nodes[i], fit.functions[i].portable_id, fit.functions[i].forbids_inlining});
    return report;
}

ATTRIBUTE_NORETURN void send_report(const child_report &report, int descriptor)
{
    encoder out;
    for (const std::string *text : {&report.failure, &report.gcda, &report.fit_record})
        writer_blob(out.get(), span_of(*text));
    writer_blob(out.get(), {reinterpret_cast<const uint8_t *>(report.changes.data()),
                            report.changes.size() * sizeof(node_change)});
    const std::string bytes = out.take();
    FILE *stream = fdopen(descriptor, "w");
    _exit(!stream || fwrite(bytes.data(), bytes.size(), 1, stream) != 1 || fclose(stream) != 0);
}

child_report receive_report(int descriptor)
{
    std::string bytes;
    char buffer[BUFSIZ];
    for (ssize_t got; (got = TEMP_FAILURE_RETRY(read(descriptor, buffer, sizeof buffer))) > 0;)
        bytes.append(buffer, got);
    close(descriptor);

    child_report report;
    cursor reader = cursor_over(span_of(bytes));
    for (std::string *text : {&report.failure, &report.gcda, &report.fit_record}) {
        const span blob = cursor_blob(&reader);
        text->assign(blob.bytes, blob.bytes + blob.size);
    }
    const span changes = cursor_blob(&reader);
    report.changes.resize(changes.size / sizeof(node_change));
    std::copy(changes.bytes, changes.bytes + changes.size,
              reinterpret_cast<uint8_t *>(report.changes.data()));
    if (reader.error)
        report.failure = "the process that fits the profile to this source died; if it did not "
                         "run out of memory, please report that as a fault of arctally";
    return report;
}

} // namespace

child_report fit_in_child(opt_pass *profile_pass, portable_file &profile, scratch &memory,
                          const std::string &temporary)
{
    child_report report;
    int ends[2];
    fflush(nullptr);
    const pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0) {
        report.failure = std::string("cannot start a process to fit the profile: ") +
                         xstrerror(errno) + "; run fewer compilers at once";
        return report;
    }
    if (child == 0) {
        close(ends[0]);
        send_report(fit_profile(profile_pass, profile, memory, temporary), ends[1]);
    }
    close(ends[1]);
    report = receive_report(ends[0]);
    TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
    return report;
}

std::string describe_unwritable(const std::string &temporary)
{
    return "cannot write " + temporary + "; make room there, or set TMPDIR";
}

} // namespace arctally
