/* SPDX-License-Identifier: GPL-3.0-or-later */
// Coroutines that finish, throw, and are destroyed or forgotten while suspended.
#include <coroutine>
#include <cstdio>

struct Generator {
    struct promise_type {
        int value = 0;
        Generator get_return_object()
        {
            return {Handle::from_promise(*this)};
        }
        std::suspend_always initial_suspend()
        {
            return {};
        }
        std::suspend_always final_suspend() noexcept
        {
            return {};
        }
        std::suspend_always yield_value(int next)
        {
            value = next;
            return {};
        }
        void return_void()
        {
        }
        void unhandled_exception()
        {
            value = -1;
        }
    };
    using Handle = std::coroutine_handle<promise_type>;
    Handle handle;
};

struct Sometimes {
    bool ready;
    bool await_ready() const
    {
        return ready;
    }
    void await_suspend(std::coroutine_handle<>) const
    {
    }
    int await_resume() const
    {
        return ready ? 1 : 2;
    }
};

static Generator count_to(int limit)
{
    for (int i = 0; i < limit; i++) {
        if (i == 7 && limit % 2)
            throw limit;
        int step = co_await Sometimes{i % 3 == 0};
        co_yield i + step;
    }
}

int main()
{
    int total = 0;
    for (int limit = 0; limit < 16; limit++) {
        Generator::Handle handle = count_to(limit).handle;
        for (int steps = 0; steps < 18 && !handle.done(); steps++) {
            handle.resume();
            total += handle.promise().value;
        }
        if (limit != 14)
            handle.destroy();
    }
    std::printf("%d\n", total);
}
