/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Overloads, templates, virtual calls, a thunk, and constructors that are reached by aliases. */
namespace shapes
{

struct named {
    virtual int letters() const = 0;
    int unused = 0;
};

struct shape {
    virtual int area() const = 0;
};

struct square : named, shape {
    explicit square(int length);
    int letters() const override;
    int area() const override;
    int side;
};

struct dot : shape {
    int area() const override;
};

square::square(int length) : side(length)
{
}

int square::letters() const
{
    return 6;
}

int square::area() const
{
    return side * side;
}

int dot::area() const
{
    return 0;
}

template <typename number> number twice(number value, const char *)
{
    return value + value;
}

} // namespace shapes

int main()
{
    const shapes::square square(3);
    const shapes::dot dot;
    const shapes::shape *const all[] = {&square, &dot, &dot};
    int total = 0;
    for (int i = 0; i < 30; i++)
        total += shapes::twice(all[i % 3]->area(), "");
    return shapes::twice(1.0, "") + total != 182;
}
