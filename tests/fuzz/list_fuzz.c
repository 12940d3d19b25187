/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The input is a list of inputs. Each line also serves as a path, a name and an option's value. */
#include "tests/fuzz/fuzz.h"

#include "cli/escape.h"
#include "cli/names.h"
#include "cli/operands.h"
#include "profile/policy.h"

#include <stdlib.h>
#include <string.h>

static void use_line(char *line)
{
    escape_text(stdout, line);
    escape_json(stdout, line);
    struct policy policy = {0};
    for (int option = POLICY_SKIP_CORRUPT; option < POLICY_END; option++)
        policy_parse(&policy, option, line);
    policy_free(&policy);
    if (name_resolve(line) &&
        (name_below(line, "..") || name_has_tail(line, "..") || strstr(line, "/../")))
        abort();
}

void fuzz(struct span input, struct scratch *scratch)
{
    char *text = memcpy(scratch_take(scratch, input.size + 1, 1), input.bytes, input.size);
    struct operands operands = {0};
    operands_add_list(&operands, "input", text, input.size, 1);
    for (size_t i = 0; i < operands.count; i++)
        use_line(operands.items[i].path);
    operands_free(&operands);
}
