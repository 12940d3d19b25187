/* SPDX-License-Identifier: GPL-3.0-or-later */
// hot = 8000000, on four threads that libstdc++ starts.
#include <thread>

extern "C" {
#include "../cases/hot.h"
}

int main()
{
    std::thread threads[4];
    for (std::thread &thread : threads)
        thread = std::thread(run, 2000000);
    for (std::thread &thread : threads)
        thread.join();
}
