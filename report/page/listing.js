/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A source file with something beside each line. Every line is in the document, so the browser's
 * search finds it, and only the code can be selected. */

/* In a longer file, the browser lays out only the stretches that are in sight. */
const LONG_FILE = 2000, STRETCH = 200;

/* Turns a flat list from the page into a map from each line to its other numbers. */
function byLine(numbers, width) {
    const entries = new Map();
    for (let i = 0, line = 0; i < numbers.length; i += width)
        entries.set(line += numbers[i], numbers.slice(i + 1, i + width));
    return entries;
}

class Listing {
    /* `annotate` gives the cells for a line's margin, and may style the line. */
    constructor(texts, margin, annotate) {
        this.lines = texts.map((text, index) => {
            const line = element("div", { className: "line" });
            line.dataset.line = index + 1;
            line.append(element("span", { className: "margin" }, ...annotate(index + 1, line),
                                element("span", { className: "number" }, String(index + 1))),
                        element("span", { className: "code" }, text), "\n");
            return line;
        });
        this.root = element("div", { className: "listing", tabIndex: -1, onclick: event => this.click(event) });
        this.root.classList.toggle("long", texts.length > LONG_FILE);
        this.root.style.setProperty("--margin", `${margin + 8}ch`);
        for (let first = 0; first < texts.length; first += STRETCH)
            this.root.append(element("div", {}, ...this.lines.slice(first, first + STRETCH)));
    }

    click({ target }) {
        const line = Number(target.closest(".line")?.dataset.line);
        if (!line || !getSelection().isCollapsed)
            return;
        this.choose(line);
        setInAddress({ line });
    }

    choose(line) {
        this.lines[this.chosen - 1]?.classList.remove("chosen");
        this.lines[line - 1]?.classList.add("chosen");
        this.chosen = line;
    }

    /* It must be in the document. */
    reveal(line) {
        this.lines[line - 1]?.scrollIntoView({ block: "center" });
    }
}

/* The file's data, or else a note that says why the page lacks it. */
async function loadListing(source) {
    await load(`source-${source}`);
    return data(`source-${source}`) ?? {
        lack: note(source < 0 ? "This page has no such file." : data("sources")[source].note ??
                   "This page was made with --sources=none. Make it without that option to see the source."),
    };
}
