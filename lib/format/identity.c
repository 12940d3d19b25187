/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "format/identity.h"

bool identity_read(struct cursor *cursor, struct identity *identity)
{
    identity->module = cursor_string(cursor);
    identity->host = cursor_string(cursor);
    identity->job = cursor_string(cursor);
    identity->step = cursor_string(cursor);
    identity->label = cursor_string(cursor);
    identity->rank = cursor_signed(cursor);
    identity->pid = cursor_signed(cursor);
    identity->started = cursor_signed(cursor);
    identity->written = cursor_signed(cursor);
    uint64_t ending = cursor_varint(cursor);
    identity->ending = ending < ENDINGS ? (enum ending)ending : ENDING_UNKNOWN;
    identity->detail = cursor_signed(cursor);
    return !cursor->error;
}

void identity_write(struct writer *writer, const struct identity *identity)
{
    writer_string(writer, identity->module);
    writer_string(writer, identity->host);
    writer_string(writer, identity->job);
    writer_string(writer, identity->step);
    writer_string(writer, identity->label);
    writer_signed(writer, identity->rank);
    writer_signed(writer, identity->pid);
    writer_signed(writer, identity->started);
    writer_signed(writer, identity->written);
    writer_varint(writer, identity->ending);
    writer_signed(writer, identity->detail);
}
