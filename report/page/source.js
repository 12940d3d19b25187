/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The tab of source with its counts, and the callers and callees of one function beside it. */

const MOST_NEIGHBOURS = 200;

/* The line with the highest count in a range, or else its first. */
function hottestLine(counts, first = 1, last = Infinity) {
    let hottest = first, most = 0;
    for (const [line, [count]] of counts)
        if (line >= first && line <= last && count > most)
            [hottest, most] = [line, count];
    return hottest;
}

function countedListing(lines, counts) {
    const most = counts.get(hottestLine(counts))?.[0] ?? 0, width = groupDigits(most).length + 2;
    return new Listing(lines, width + 8, (number, line) => {
        const [count = null, bias = -1] = counts.get(number) ?? [];
        if (count === null)
            return [];
        const cell = element("span", { className: "count" }, spell("count", count));
        if (count > 0)
            cell.style.background = heatColour(0.06 + 0.64 * Math.sqrt(count / most));
        line.classList.toggle("unreached", count === 0);
        return [cell, element("span", { className: "bias" }, bias < 0 ? "" : spell("share", bias / 1000))];
    });
}

/* `own` and `other` are positions in an entry of the call graph. */
function neighbours(title, fn, own, other) {
    const counts = new Map();
    for (const call of data("call-graph"))
        if (call[own] === fn)
            counts.set(call[other], (counts.get(call[other]) ?? 0) + call[2]);
    const rows = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_NEIGHBOURS).map(([neighbour, count]) =>
        element("tr", {}, element("td", { className: "function" }, functionLink(neighbour, shortName(neighbour))),
                element("td", {}, groupDigits(count))));
    const table = element("table", { className: title.toLowerCase() }, ...rows);
    shareOneStop(table);
    const rest = counts.size - rows.length;
    return [element("h3", {}, title), table,
            element("p", { className: "hint" }, !rows.length ? "None was counted." : rest ? `And ${rest} more.` : "")];
}

/* The one that the address names, or else the innermost that holds the line. */
function findFunction(source, key, line) {
    const functions = [...data("names").keys()].filter(fn => data("names")[fn][1] === source);
    const holds = fn => extentOf(fn)[1] <= line && line <= extentOf(fn)[2];
    const named = functions.find(fn => key && functionKey(fn) === key);
    return named !== undefined && (!line || holds(named)) ? named
        : functions.filter(holds).sort((a, b) => extentOf(b)[1] - extentOf(a)[1])[0];
}

class SourceView {
    constructor(section) {
        const sources = data("sources");
        this.byHeat = [...sources.keys()].sort((a, b) => sources[b].heat - sources[a].heat);
        this.chooser = element("select", {
            ariaLabel: "Source file",
            onchange: () => location.hash = linkToLine([this.chooser.value, 0]),
        });
        for (const source of this.byHeat)
            this.chooser.append(element("option", { value: source }, pathOf(source)));
        this.holder = element("div", { onclick: () => this.describe(currentAddress().values) });
        this.panel = element("aside");
        const hint = "Beside each line: the count of its hottest block, and the bias of its branch.";
        section.append(element("div", { className: "controls sticky", hidden: !sources.length },
                               this.chooser, element("span", { className: "hint" }, hint)),
                       element("div", { className: "with-panel" }, this.panel, this.holder));
    }

    describe(values) {
        const fn = findFunction(this.source, values.function, Number(values.line));
        if (fn !== this.fn)
            this.panel.replaceChildren(...fn === undefined ? [] : [
                element("h2", {}, shortName(fn)), element("p", { className: "hint full-name" }, fullName(fn)),
                ...neighbours("Callers", fn, 1, 0), ...neighbours("Callees", fn, 0, 1)]);
        this.fn = fn;
    }

    /* Returns a function that scrolls to what the address names. */
    async show(values) {
        const source = values.file ? findSource(values.file) : this.byHeat[0] ?? -1;
        const file = await loadListing(source);
        if (source !== this.source) {
            this.chooser.value = this.source = source;
            this.counts = byLine(file.counts ?? [], 3);
            this.listing = file.lines && countedListing(file.lines, this.counts);
            this.holder.replaceChildren(this.listing?.root ?? file.lack);
        }
        this.describe(values);
        const [, first, last] = this.fn === undefined ? [] : extentOf(this.fn);
        const line = Number(values.line), hottest = hottestLine(this.counts, first, last);
        this.listing?.choose(line || first || hottest);
        return () => this.listing?.reveal(line || hottest);
    }
}
