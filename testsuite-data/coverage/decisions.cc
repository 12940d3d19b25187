/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Code in which the compiler makes many tests of its own. A line that ends in "// TAKEN/ALL" has
 * so many outcomes of written decisions, and no other line has any. */
#include <compare>
#include <coroutine>
#include <memory>
#include <stdexcept>
#include <string>
#include <typeinfo>
#include <vector>

// clang-format off
// NOLINTBEGIN
struct shape {
    virtual ~shape() = default;
    virtual int sides() const { return 0; }
    void discard() { delete this; }
};
struct named {
    std::string name = "a name that is too long for the small buffer";
    bool operator==(const named &) const = default;
    auto operator<=>(const named &) const = default;
};
struct left : virtual shape {};
struct right : virtual shape {};
struct square : left, right, named {
    int sides() const override { return 4; }
};

template <typename number> number larger(number a, number b)
{
    return a > b ? a : b; // 2/2
}

template <typename number> int width(number value)
{
    if constexpr (sizeof value > 4)
        return 8;
    if (value < 0) // 1/2
        return 0;
    return 4;
}

static const std::string &greeting()
{
    static const std::string text("hello");
    thread_local std::string mine(text);
    return mine;
}

static int allocate(int count)
{
    named *many = new named[count];
    int *numbers = new (std::nothrow) int[count]();
    named few[3];
    shape *one = new square;
    delete one;
    (new square)->discard();
    delete[] numbers;
    delete[] many;
    return few[0] == few[1];
}

static int cast(shape *any, square *whole)
{
    named *part = whole;
    shape *base = whole;
    square &sure = dynamic_cast<square &>(*any);
    int (shape::*ask)() const = &shape::sides;
    int sum = (base->*ask)() + sure.sides() + *typeid(*any).name();
    if (dynamic_cast<square *>(any)) // 1/2
        sum += part->name < whole->name;
    return sum;
}

static int parse(const std::string &text)
{
    if (text.empty()) // 2/2
        throw std::invalid_argument("empty: " + text);
    return static_cast<int>(text.size());
}

static int try_to_parse(const std::string &text)
{
    try {
        return parse(text + "");
    } catch (const std::out_of_range &) {
        return -2;
    } catch (const std::invalid_argument &) {
        return -1;
    }
}

static int temporaries(bool flag)
{
    std::string chosen = flag ? std::string("yes") + "!" : std::string("no"); // 2/2
    if (flag && parse(std::string("text")) > 1) // 3/4
        chosen += "?";
    return parse(chosen);
}

constexpr bool always(bool value) { return value; }

static int layouts(int count)
{
    int sum = (parse("one") < count) << 6;
    if (std::is_same<int, long>() || always(sizeof count == 2))
        sum++;
    sum += parse("two") > count // 1/2
               ? parse("three")
               : count;
    const int *place = count > 5 ? nullptr : &sum; // 1/2
    sum += (place == nullptr) ? 0 : *place; // 1/2
    if (__builtin_expect(!!(parse("likely") && count > 0), 1)) // 3/6
        sum++;
    return parse("four") < sum && // 1/2
           parse("five") > count; // 1/2
}

// GCC moves a `?:` whose value is converted to the place of the conversion, and reverses it for
// some types.
template <class Number> static Number on_a_clock(Number hour)
{
    Number next = !(hour > 0) ? hour + 2 : hour * 3; // 1/2
    next += hour == 0 ? next : hour + 7; // 1/2
    return hour <= 0 ? 12 : next; // 1/2
}

// With a class, the whole condition is a value, and GCC puts its first test elsewhere.
template <class Item> static int is_before(int count, const Item &first, const Item &second)
{
    if (count > 0 && !(first < second)) // 2/4
        return 0;
    return 1;
}

static long add(long first, const std::string &second, long third)
{
    return first + parse(second) + third;
}

inline bool is_tracing() { return false; }

static int conversions(int count)
{
    unsigned long long mask = 15;
    int sum = static_cast<int>(parse("six") > count ? mask // 1/2
                                                    : mask & count);
    sum += add(count > 3 ? 8 : count, // 1/2
               "seven?",
               count > 4 ? 9 : parse("eight")); // 1/2
    if (is_tracing()) // 1/2
        sum++;
    return sum + on_a_clock(count) + on_a_clock(static_cast<char>(count)) + on_a_clock(1.0);
}

static int loops(const std::vector<int> &items)
{
    int sum = 0;
    for (int item : items) // 2/2
        sum += item;
    auto is_small = [](int item) { return item < 0 ? parse("") > 0 : item < 10; }; // 1/2
    while (!is_small(sum)) // 2/2
        sum /= 2;
    do {
        sum++;
    } while (false);
    switch (sum) { // 1/3
    case 100:
        return 1;
    case 200:
        return 2;
    default:
        return 3;
    }
}

struct task {
    struct promise_type {
        task get_return_object() { return {}; }
        std::suspend_never initial_suspend() { return {}; }
        std::suspend_never final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
};

static task wait_once(int &sum)
{
    co_await std::suspend_never{};
    if (sum != 123456) // 1/2
        sum++;
}

int main(int argc, char **)
{
    square whole;
    int sum = larger(argc, 0) + static_cast<int>(larger(0.5, 1.0 * argc));
    sum += width(argc) + width(static_cast<short>(argc)) + width(1L);
    sum += parse(greeting()) + allocate(argc) + cast(&whole, &whole);
    sum += try_to_parse("") + try_to_parse("text");
    sum += temporaries(argc > 0) + temporaries(argc < 0) + loops({7, 8, argc});
    sum += layouts(argc) + conversions(argc);
    sum += is_before(argc, 1, 2) + is_before<std::string>(argc, "one", "two");
    wait_once(sum);
    return sum == 0;
}
// NOLINTEND
