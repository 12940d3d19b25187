/* SPDX-License-Identifier: GPL-3.0-or-later */
// Exceptions through loops, destructors, constructors, virtual calls and the library.
#include <cstdio>
#include <stdexcept>
#include <vector>

static int total;

struct Guard {
    int weight;
    explicit Guard(int weight) : weight(weight)
    {
        if (weight == 13)
            throw weight;
    }
    ~Guard()
    {
        total += weight % 2 ? weight : 1;
    }
};

struct Named {
    virtual ~Named() = default;
    virtual int name() const
    {
        return 0;
    }
};

struct Check {
    virtual ~Check() = default;
    virtual int run(int value) const = 0;
};

// A second base class makes the compiler write thunks.
struct Strict : Named, Check {
    int run(int value) const override
    {
        if (value % 5 == 0)
            throw std::runtime_error("five");
        return value;
    }
};

struct Bounded : Check {
    std::vector<int> values = std::vector<int>(25, 2);
    int run(int value) const override
    {
        return values.at(value);
    }
};

static int guarded(const Check &check, int value)
{
    Guard outer(value);
    for (int i = 0; i < 3; i++) {
        Guard inner(i);
        total += check.run(value + i);
    }
    return value;
}

static int translate(const Check &check, int value)
{
    try {
        return guarded(check, value);
    } catch (const std::out_of_range &) {
        throw 1.5;
    } catch (int) {
        total--;
        throw;
    }
}

static int once(int value)
{
    static Guard first(value);
    return first.weight;
}

static int swallow(const Check &check, int value) noexcept
try {
    int result = value >= 13 ? once(value) : 0;
    return result + translate(check, value);
} catch (const std::exception &) {
    return -1;
} catch (...) {
    return -2;
}

int main()
{
    Strict strict;
    Bounded bounded;
    const Check *checks[] = {&strict, &bounded, &strict};
    for (int i = 0; i < 90; i++)
        total += swallow(*checks[i % 3], i / 3);
    std::printf("%d\n", total);
}
