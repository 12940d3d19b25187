/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 11111: the latest code of a C++ program. One call is from the destructor of a library that
 * is not instrumented (library.c). */
#include <cstdlib>
#include <stdexcept>
#include <thread>

extern "C" {
#include "../cases/hot.h"
void library_call_last(void (*function)(void));
}

template <long calls> struct Counted {
    ~Counted()
    {
        run(calls);
    }
};

static Counted<10> global;
static thread_local Counted<50> per_thread;

static void use_thread_local()
{
    sink += reinterpret_cast<long>(&per_thread) & 1;
}

/* With an argument it ends by std::terminate, after 10050 calls. */
int main(int argc, char **) /* NOLINT(bugprone-exception-escape) */
{
    static Counted<1000> local;
    run(10000);
    library_call_last(hot);
    use_thread_local();
    std::thread(use_thread_local).join();
    if (argc > 1)
        throw std::runtime_error("uncaught");
}
