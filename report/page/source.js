/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Annotated source. Only the lines in sight are in the document, so a file may have any length. */

const LINE_HEIGHT = 20; /* As in the style sheet. */
const SPARE_LINES = 30;

class Listing {
    constructor({ lines, counts }) {
        this.lines = lines;
        this.counts = new Map();
        this.hottest = { line: 1, count: 0 };
        for (let i = 0; i < counts.length; i += 3) {
            const entry = { line: counts[i], count: counts[i + 1], bias: counts[i + 2] };
            this.counts.set(entry.line, entry);
            if (entry.count > this.hottest.count)
                this.hottest = entry;
        }
        this.sheet = element("div");
        this.sheet.style.height = `${lines.length * LINE_HEIGHT}px`;
        this.root = element("div", { className: "listing", tabIndex: 0, onscroll: () => this.draw() },
                            this.sheet);
    }

    /* It must be in the document. Line 0 stands for the hottest. */
    go(line) {
        this.chosen = line || this.hottest.line;
        this.root.scrollTop = this.chosen * LINE_HEIGHT - this.root.clientHeight / 3;
        this.draw();
    }

    line(number) {
        const { count = null, bias = null } = this.counts.get(number) ?? {};
        const cell = element("span", { className: "count" }, spell("count", count));
        cell.style.width = `${groupDigits(this.hottest.count).length + 3}ch`;
        if (count > 0)
            cell.style.background = heatColour(0.06 + 0.64 * Math.sqrt(count / this.hottest.count));
        const line = element("div", { className: "line" }, cell,
                             element("span", { className: "bias" }, spell("share", bias)),
                             element("span", { className: "number" }, String(number)),
                             element("span", { className: "code" }, this.lines[number - 1]));
        line.classList.toggle("unreached", count === 0);
        line.classList.toggle("chosen", number === this.chosen);
        line.style.top = `${(number - 1) * LINE_HEIGHT}px`;
        return line;
    }

    draw() {
        const top = Math.floor(this.root.scrollTop / LINE_HEIGHT);
        const last = Math.min(top + window.innerHeight / LINE_HEIGHT + SPARE_LINES, this.lines.length);
        const lines = [];
        for (let number = Math.max(top - SPARE_LINES, 1); number <= last; number++)
            lines.push(this.line(number));
        this.sheet.replaceChildren(...lines);
    }
}

class SourceView {
    constructor(section) {
        const sources = data("sources");
        this.byHeat = [...sources.keys()].sort((a, b) => sources[b][1] - sources[a][1]);
        this.chooser = element("select", {
            ariaLabel: "Source file",
            onchange: () => location.hash = linkTo([this.chooser.value, 0]),
        });
        for (const source of this.byHeat)
            this.chooser.append(element("option", { value: source }, pathOf(source)));
        this.holder = element("div");
        const hint = "Beside each line: the count of its hottest block, and the bias of its branch.";
        section.append(element("div", { className: "controls", hidden: !sources.length },
                               this.chooser, element("span", { className: "hint" }, hint)),
                       this.holder);
    }

    show(source = this.byHeat[0], line = 0) {
        const file = data(`source-${source}`);
        this.chooser.value = source;
        if (!file?.lines) {
            this.holder.replaceChildren(note(file?.note ?? "This page was made without that source."));
            return;
        }
        const listing = new Listing(file);
        this.holder.replaceChildren(listing.root);
        listing.go(line);
    }
}
