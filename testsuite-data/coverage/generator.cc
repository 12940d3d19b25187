// SPDX-License-Identifier: GPL-3.0-or-later
// A coroutine, one line of which never runs.
#include <coroutine>

struct generator {
    struct promise_type {
        generator get_return_object()
        {
            return {handle::from_promise(*this)};
        }
        std::suspend_always initial_suspend()
        {
            return {};
        }
        std::suspend_always final_suspend() noexcept
        {
            return {};
        }
        std::suspend_always yield_value(int)
        {
            return {};
        }
        void return_void()
        {
        }
        void unhandled_exception()
        {
        }
    };
    using handle = std::coroutine_handle<promise_type>;
    handle coroutine;
};

static generator count_to(int end)
{
    for (int i = 0; i < end; i++) {
        if (i > 9)
            break;
        co_yield i;
    }
}

int main()
{
    const generator numbers = count_to(3);
    while (!numbers.coroutine.done())
        numbers.coroutine.resume();
    numbers.coroutine.destroy();
}
