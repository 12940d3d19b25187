# SPDX-License-Identifier: GPL-3.0-or-later
# arctally-report's page, in headless Chromium. Any console message or request fails a test.
# shellcheck disable=SC2119 # The helpers need no arguments.

# shellcheck source=tests/e2e/report.bash
source "$ROOT/tests/e2e/report.bash"

test_page_repeats_the_licences_of_d3() {
    build_shop
    into spool ./shop 1000 0
    arctally-report html -o page.html spool
    in_browser <<'END'
from browser import Browser

with Browser("page.html") as page:
    [text] = page.texts("footer details pre")
    for words in ("Mike Bostock <https://", "Robert Penner", "Redistributions in binary form must",
                  "Permission to use, copy, modify", "THIS SOFTWARE IS PROVIDED"):
        assert words in text, words
END
}

test_sort_filter_and_follow_links() {
    local rank
    build_shop
    for rank in 0 1 2; do
        into spool PMI_RANK=$rank ./shop 1000 $((rank == 1 ? 9000 : 0))
    done
    arctally-report html -o page.html spool
    rm -r spool ./*.[ch]
    in_browser <<'END'
from browser import Browser

def column(page, tab, key):
    keys = page.evaluate(f"[...document.querySelectorAll('#view-{tab} th')].map(th => th.dataset.key)")
    return page.texts(f"#view-{tab} td:nth-child({keys.index(key) + 1})")

with Browser("page.html") as page:
    assert "10 of 11 (90.9%)" in page.texts("#view-summary dd")
    shares = page.evaluate("""[...document.querySelectorAll("#view-summary svg a")].map(tile => {
        const box = tile.querySelector("rect").getBoundingClientRect();
        return [box.width * box.height, tile.querySelector("title").textContent];
    })""")
    page.click("nav a", "Functions")
    hottest = column(page, "functions", "function")[0]
    assert max(shares)[1].startswith(hottest + "\n"), (shares, hottest)

    page.click("#view-functions th[data-key=calls] button")
    assert column(page, "functions", "calls")[:4] == ["9,600", "9,000", "1,500", "750"]
    page.click("#view-functions th[data-key=calls] button")
    assert column(page, "functions", "function")[0] == "refund"
    page.click("#view-functions th[data-key=function] button")
    assert column(page, "functions", "function")[:2] == ["card", "cash"]

    page.fill("#view-functions input", "STOCK.C")
    assert column(page, "functions", "function") == ["check", "restock"]
    page.fill("#view-functions input", "shop.c sel")
    assert column(page, "functions", "function") == ["sell"]

    page.click("#view-functions td a", "sell")
    assert page.texts(".chosen .code") == ["static long sell(long sales)"]
    [branch] = [line for line in page.texts(".line") if "rarely" in line]
    assert branch.startswith("3,00090.0%"), branch
    page.back()
    assert page.evaluate("document.querySelector('section:not([hidden])').id") == "view-functions"

    page.click("nav a", "Calls")
    page.fill("#view-calls input", "indirect")
    assert column(page, "calls", "callee") == ["card", "cash", "(unknown)"]
    page.click("nav a", "Blocks")
    assert column(page, "blocks", "count")[0] == "9,600"

    page.click("nav a", "Ranks")
    cells = page.texts("#view-ranks rect title")
    assert len(cells) == 3 * 10 and cells[1] == "restock\nrank 1: 18,001", cells
    page.click("#view-ranks svg a", "restock")
    assert page.texts(".chosen .code") == ["long restock(long items)"]

    page.click("nav a", "Summary")
    page.click("#view-summary svg a", "clamp")
    assert "clamp" in page.texts(".chosen .code")[0]
END
}

test_sources_that_are_odd_long_changed_or_gone() {
    local markup='</script><img src=x onerror=alert(1)><!--<script>'
    mkdir '<b>&amp;'
    printf '\357\273\277int odd(void)\r\n{ /* %s \377 */\r\n    return 0;\r\n}' "$markup" >'<b>&amp;/odd.c'
    seq 50000 | tr -dc '\n' >long.c
    seq 250 | sed 's/.*/int long&(void) { return 0; }/' >>long.c
    echo 'int changed(void) { return 0; }' >changed.c
    echo 'int gone(void) { return 0; }' >gone.c
    echo 'int odd(void); int main(void) { return odd(); }' >main.c
    arctally gcc -O0 -fprofile-generate ./*.c ./*/odd.c -o app
    into spool "ARCTALLY_LABEL=$markup" ./app
    sed -i '1i/* new */' changed.c
    rm gone.c
    assert_status 0 arctally-report html -o page.html spool
    assert_contains stderr '1 source file cannot be read'
    assert_contains stderr '1 source file changed after compilation'

    in_browser "$markup" <<'END'
import sys
from browser import Browser

def visit(page, function):
    page.click("nav a", "Functions")
    page.fill("#view-functions input", function)
    page.click("#view-functions td.function a", function)

with Browser("page.html") as page:
    assert sys.argv[1] in page.texts("#view-summary td")
    page.click("nav a", "Functions")
    page.click("#view-functions button", "Next")
    assert page.texts("#view-functions [role=status]") == ["101 to 200 of 254"]

    visit(page, "odd")
    assert page.texts(".code") == [
        "int odd(void)", "{ /* " + sys.argv[1] + r" \xff */", "    return 0;", "}"]
    assert any(path.endswith("/<b>&amp;/odd.c") for path in page.texts("option"))
    assert page.texts("img, b") == []

    visit(page, "long250")
    assert page.in_sight(".chosen .number") == ["50250"]
    visit(page, "changed")
    assert "has changed since" in page.texts("#view-source .note")[0] and not page.texts(".line")
    visit(page, "gone")
    assert "gone.c: No such file" in page.texts("#view-source .note")[0]
END
}

test_a_tree_with_no_names_still_opens() {
    build_stock_shop
    ./shop
    arctally-report html -o page.html . 2>stderr
    in_browser <<'END'
from browser import Browser

with Browser("page.html") as page:
    assert any("no usable .gcno" in note for note in page.texts(".note"))
    for tab in "Coverage", "Functions", "Blocks", "Calls", "Ranks", "Source":
        page.click("nav a", tab)
        assert page.texts("section:not([hidden]) :is(td, .note)"), tab
END
}

test_sources_can_be_moved_trusted_or_left_out() {
    build_shop
    into spool ./shop
    arctally-report html --sources=none -o page.html spool
    assert_lacks page.html rarely
    mkdir moved
    cp ./*.[ch] moved
    rm ./*.[ch]
    mkfifo shop.c
    assert_status 0 arctally-report html -o page.html spool
    assert_contains page.html 'shop.c is not a regular file'
    assert_status 0 arctally-report html --sources=all --remap="$PWD=$PWD/moved" -o page.html spool
    assert_empty stderr
    assert_contains page.html rarely

    arctally gcc -fprofile-generate "$PWD"/moved/*.c -o whole
    into whole-paths ./whole
    assert_answer /new/shop.c '.functions[0].file' functions --remap="$PWD/moved=/new" whole-paths
}
