# SPDX-License-Identifier: GPL-3.0-or-later
# Finding one's way in the page: names, links, the address, the keyboard, and the coverage tab.
# shellcheck disable=SC2119 # The helpers need no arguments.

# shellcheck source=tests/e2e/coverage.bash
source "$ROOT/tests/e2e/coverage.bash"

# A page of twelve ranks, for templates.cc and 150 cold functions.
make_page() {
    local rank
    awk '/many lines here/ { for (i = 0; i < 300; i++) print "    // filler " i "\n" } 1' \
        "$DATA/report/templates.cc" >templates.cc
    seq 150 | sed 's/.*/__attribute__((constructor)) void cold&(void) {}/' >cold.c
    arctally g++ -fprofile-generate -c templates.cc
    arctally gcc -fprofile-generate -c cold.c
    arctally g++ -fprofile-generate templates.o cold.o -o app
    for rank in {0..11}; do
        into spool PMI_RANK="$rank" ./app
    done
    into spool PMI_RANK=7 ./app much more work
    arctally-report html -o page.html spool
}

test_names_and_filters() {
    make_page
    in_browser <<'END'
import re
from browser import Browser

with Browser("page.html") as page:
    labels = page.texts("#view-summary svg a text")
    assert "laplace_operator" in labels and "lexer::get" in labels, labels
    files = dict(re.fullmatch(r"(.*), (.*)%", title).groups() for title in page.texts("#view-summary g > title"))
    assert abs(sum(map(float, files.values())) - 100) < 0.11 and float(files["cold.c"]) > 0.5, files

    page.click("nav a", "Functions")
    names = set(page.texts("#view-functions .name"))
    assert {"parsing::lexer::get", "parsing::lexer::operator<", "parsing::lexer::operator unsigned long",
            "long_function::{lambda#1}::operator()", "laplace_operator"} <= names, names
    for name, own in [("char const (&std::forward<char const (&) [3]>(x<char const (&) [3]>::type&)) [3]", "std::forward"),
                      ("void (*pick<int>(int))(char)", "pick"), ("a::b<c> d::operator<< <e>(f&)", "d::operator<<"),
                      ("decltype ((f)({parm#1})) (anonymous namespace)::g[abi:cxx11]<h>(h) const", "g"),
                      ("std::enable_if<(sizeof (int))<(4), void>::type a::operator new[](unsigned long)", "a::operator new[]")]:
        assert page.evaluate(f"splitName({name!r}).own") == own, name
    for words, expected in [("lexer::get", ["parsing::lexer::get"] * 2), ("cold.c:15", ["cold15"]),
                            ("templates.cc:31", ["laplace_operator"]), ("rather_long get", ["parsing::lexer::get"] * 2)]:
        page.fill("#view-functions input", words)
        assert page.texts("#view-functions .name") == expected, (words, page.texts("#view-functions .name"))

    page.click("#view-functions th[data-key=calls] button")
    assert page.texts("#view-functions h2") == ["Functions, by calls, descending"]
    page.resize(360, 700)
    page.settle()
    assert page.in_sight("#view-functions .name") == ["parsing::lexer::get"] * 2
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.resize(1280, 800)

    page.click("nav a", "Ranks")
    for words in "7", "rank 7":
        page.fill("#view-ranks .side-by-side input", words)
        assert page.texts("#view-ranks .side-by-side > :first-child td.number") == ["7"]
    page.click("#view-ranks dd a", "laplace_operator")
    assert "laplace_operator" in page.texts(".chosen .code")[0]
    page.click("nav a", "Summary")
    page.click("#view-summary dd a", "long_function")
    assert "long_function" in page.texts(".chosen .code")[0]
END
}

test_source_and_addresses() {
    make_page
    echo 'int early(void) { return 0; }' >early.c
    arctally gcc -fprofile-generate -c early.c
    arctally g++ -fprofile-generate early.o templates.o cold.o -o other
    into other-spool ./other
    arctally-report html -o again.html other-spool
    arctally-report html --sources=none -o bare.html spool
    in_browser <<'END'
import os
from browser import Browser

def address(page):
    return page.evaluate("location.hash")

with Browser("page.html") as page:
    page.click("nav a", "Functions")
    page.click("#view-functions th[data-key=function] button")
    page.fill("#view-functions input", "l")
    page.click("#view-functions button", "Next")
    page.click("#view-functions a", "long_function")
    assert any("the hot line" in text for text in page.in_sight(".code"))
    assert page.texts("aside .callers td") == ["main", "13"]
    assert page.texts("aside .callees .name")[0] == "lexer::get"

    # All of a listing can be searched, and only its code is copied.
    assert page.evaluate("find('struct lexer', true, false, true)")
    copied = page.evaluate("getSelection().selectAllChildren(document.querySelector('.listing')); String(getSelection())")
    assert copied.strip() == open("templates.cc").read().strip(), copied[:900]
    page.evaluate("getSelection().empty()")

    page.back()
    for step in page.settle, page.reload, lambda: page.press("5", "3"):
        step()
        assert page.texts("#view-functions [role=status]")[0].startswith("101 to ")
        assert page.evaluate("document.querySelector('#view-functions input').value") == "l"
        assert page.texts("#view-functions h2") == ["Functions, by function, ascending"]
        assert "long_function" in page.in_sight("#view-functions .name")

    page.click("nav a", "Source")
    page.click("aside .callees a", "lexer::get")
    page.click(".code", "        return ++position")
    assert page.texts(".chosen .count") == ["39,000"]
    saved = address(page)
    assert "templates.cc" in saved and saved.endswith("&line=" + page.texts(".chosen .number")[0]), saved

    os.rename("again.html", "page.html")
    page.load(saved)
    assert "in both instantiations" in page.in_sight(".chosen .code")[0]
    os.rename("bare.html", "page.html")
    page.load(saved)
    assert "without that option" in page.texts("#view-source .note")[0]
END
}

test_keyboard_alone() {
    make_page
    in_browser <<'END'
from browser import Browser

def focused(page):
    return page.evaluate("document.activeElement.closest('section, nav')?.id ?? 'lost'")

with Browser("page.html") as page:
    stops = "[...document.querySelectorAll('#view-summary :is(a, button, input)')].filter(node => node.tabIndex >= 0)"
    assert page.evaluate(stops + ".length") < 12
    page.press(*["Tab"] * 9, "ArrowRight")
    tile = page.evaluate("document.activeElement.querySelector('title').textContent")
    page.press("Enter")
    assert focused(page) == "view-source" and page.texts("aside .full-name") == [tile.split("\n")[0]]
    page.back()
    assert page.evaluate("document.activeElement.querySelector('title').textContent") == tile

    page.press("3")
    assert page.texts("nav [aria-current], nav :focus") == ["Functions"]
    page.press(*["Tab"] * 7, "Enter", "Enter")
    assert page.texts(":focus") == ["Next"] and page.texts("#view-functions [role=status]")[0].startswith("101")
    page.press("Tab", "Tab", "ArrowDown")
    assert page.texts(":focus") == page.texts("#view-functions .name")[1:2]
END
}

test_coverage_tab() {
    start_checkout
    mkdir -p src/deep/er
    echo 'int idle(void) { return 0; }' >src/deep/er/idle.c
    build_project build "$PWD/src/deep/er/idle.c"
    build/app
    assert_status 0 arctally-report html -o page.html build
    assert_empty stderr
    in_browser <<'END'
from browser import Browser

def column(page, number):
    return page.texts(f".tree td:nth-child({number})")

with Browser("page.html") as page:
    assert column(page, 1) == ["total", "src/", "deep/er/", "idle.c", "main.c", "sign.c"]
    assert page.texts(".tree td:nth-child(2) .fraction") == ["5/10", "5/10", "0/1", "0/1", "2/2", "3/7"]
    page.click(".tree button", "deep/er/")
    page.click("th[data-key=missed] button")
    page.reload()
    assert column(page, 1) == ["total", "src/", "sign.c", "deep/er/", "main.c"]

    page.click(".tree a", "sign.c")
    assert page.texts(".missed .number") == ["4", "8", "10", "12"] and set(page.texts(".missed .mark")) == {"\u2717"}
    assert page.texts(".partial :is(.mark, .bias, .number)") == ["\u25d0", "1/2", "3"]
    for key, line in zip("nnnnp", [3, 4, 8, 3, 8]):
        page.press(key)
        assert page.in_sight(".chosen .number") == [str(line)], (key, line)
    assert page.evaluate("location.hash") == "#coverage?file=src/sign.c&line=8"
    assert page.texts("#view-coverage [role=status]") == ["Gap 3 of 3"]
END
}

test_source_text_never_takes_a_page_past_ten_megabytes() {
    local part
    for part in 1 2 3; do
        { head -c 2700000 /dev/urandom | base64 | sed 's|^|// |' && echo "int part$part(void) { return 0; }"; } >part$part.c
    done
    echo 'int part1(void); int main(void) { return part1(); }' >main.c
    arctally gcc -fprofile-generate ./*.c -o app
    into spool ./app
    assert_status 0 arctally-report html -o page.html spool
    assert_contains stderr '1 source file did not fit'
    assert_between 7000000 10000000 "$(stat -c %s page.html)" bytes
    in_browser <<'END'
from browser import Browser

with Browser("page.html") as page:
    page.load("#source?file=part1.c")
    assert page.in_sight(".chosen .code") == ["int part1(void) { return 0; }"]
    page.load("#source?file=part3.c")
    assert "--sources=all" in page.texts("#view-source .note")[0]
END
}
