/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What the headers of musl, or of glibc before 2.28, lack. */
#ifndef ARCTALLY_STORE_LIBC_H
#define ARCTALLY_STORE_LIBC_H

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#ifndef TEMP_FAILURE_RETRY
#define TEMP_FAILURE_RETRY(call)                           \
    ({                                                     \
        long result_;                                      \
        while ((result_ = (call)) == -1 && errno == EINTR) \
            continue;                                      \
        result_;                                           \
    })
#endif

#ifndef RENAME_NOREPLACE
#define RENAME_NOREPLACE 1
#define RENAME_EXCHANGE 2
#endif

#endif
