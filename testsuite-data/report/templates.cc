/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Names that are mostly template arguments, and a long function whose hot line comes late. */
template <typename...> struct a_policy_with_a_rather_long_name {
};
using inner = a_policy_with_a_rather_long_name<int, long, void (*)(char)>;
using policy = a_policy_with_a_rather_long_name<inner, inner, inner>;

namespace parsing
{
template <typename options> struct lexer {
    long position = 0;

    long get()
    {
        return ++position; // in both instantiations
    }

    template <typename other> bool operator<(const lexer<other> &that) const
    {
        return position < that.position;
    }

    explicit operator unsigned long() const
    {
        return position;
    }
};
} // namespace parsing

static long laplace_operator(long turns)
{
    long sum = 0;
    for (long i = 0; i < turns; i++)
        sum += i & 3;
    return sum;
}

static long long_function(long turns)
{
    parsing::lexer<policy> first;
    parsing::lexer<inner> second;
    auto advance = [&](long steps) {
        while (steps-- > 0)
            second.get();
    };
    advance(700);
    // The test puts many lines here.
    for (long i = 0; i < turns; i++)
        first.get(); // the hot line
    return (first < second) + static_cast<long>(static_cast<unsigned long>(first));
}

int main(int count, char ** /*words*/)
{
    return laplace_operator(2000L * count) + long_function(3000) == 0;
}
