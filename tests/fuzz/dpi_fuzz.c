/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tests/fuzz/fuzz.h"

void fuzz(struct span input, struct scratch *scratch)
{
    if (input_kind_of(input) == INPUT_DPI)
        fuzz_read(input, scratch);
}
