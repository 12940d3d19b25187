/* SPDX-License-Identifier: GPL-3.0-or-later */
/* "reader FILE" reads a .gcda again and again, with no lock, until SIGTERM. It follows the records
 * to the closing zero word, and fails at once if the file is partial or has gone. */
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

enum { LENGTH_UNIT = __GNUC__ < 12 ? 1 : 4, HEADER_WORDS = __GNUC__ < 12 ? 3 : 4 };

static volatile sig_atomic_t is_stopped;

static void stop(int signal)
{
    is_stopped = signal;
}

/* In small pieces, as stdio would, so that a writer has time to get in between. */
static size_t read_words(int fd, uint32_t *words, size_t most)
{
    size_t count = 0;
    for (ssize_t got; count + 64 <= most && (got = read(fd, words + count, 256)) > 0;)
        count += (size_t)got / sizeof *words;
    return count;
}

static bool is_whole(const uint32_t *words, size_t count)
{
    size_t next = HEADER_WORDS;
    while (next + 1 < count && words[next]) {
        int32_t length = (int32_t)words[next + 1];
        next += 2 + (size_t)(length < 0 ? 0 : length / LENGTH_UNIT);
    }
    return next > HEADER_WORDS && next < count && !words[next];
}

int main(int argc, char **argv)
{
    static uint32_t words[1 << 18];
    unsigned long readings = 0;
    signal(SIGTERM, stop);
    puts("started");
    fflush(stdout);
    for (bool is_last = false; argc == 2 && !is_last;) {
        is_last = is_stopped;
        int fd = open(argv[1], O_RDONLY);
        if (fd < 0 && !readings)
            continue;
        if (fd < 0 || !is_whole(words, read_words(fd, words, sizeof words / sizeof *words))) {
            fprintf(stderr, "%s: %s at reading %lu\n", argv[1], fd < 0 ? "gone" : "partial",
                    readings);
            return 1;
        }
        close(fd);
        readings++;
    }
    return readings == 0;
}
