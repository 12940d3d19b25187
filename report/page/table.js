/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A table that sorts and filters all its rows, and puts only a page of them in the document. */

const PAGE_ROWS = 100;
const FEW_ROWS = 10; /* So many need no filter. */

const isWordy = ({ kind }) => ["text", "place", "function"].includes(kind);

/* The heading of a column that sorts. `sort` is a column's key, after "-" if it is descending. */
function sortingHeader(column, onsort) {
    const cell = element("th", { className: column.kind, scope: "col" });
    cell.dataset.key = column.key;
    const descends = () => cell.ariaSort ? cell.ariaSort === "ascending" : column.startsHigh;
    const onclick = () => onsort((descends() ? "-" : "") + column.key);
    cell.append(element("button", { onclick }, column.heading));
    return cell;
}

function markSorted(headers, sort) {
    for (const header of headers)
        header.ariaSort = { [header.dataset.key]: "ascending", [`-${header.dataset.key}`]: "descending" }[sort] ?? null;
}

function sortKeyOf(kind) {
    if (kind === "function")
        return fn => partsOfName(fn).own;
    if (kind === "place")
        return ([source, line]) => `${fileNameOf(source)} ${source} ${String(line).padStart(10)}`;
    return value => value;
}

class TableView {
    constructor(table) {
        this.table = table;
        /* Names come first, so that a narrow window keeps them. */
        this.columns = table.columns.map((column, index) => ({ ...column, index, startsHigh: !isWordy(column) }))
            .filter(column => column.kind).sort((a, b) => (b.kind === "function") - (a.kind === "function"));
        this.state = {};

        this.title = element("h2");
        this.filter = element("input", { type: "search", placeholder: "Filter by name, file:line or number",
                                         ariaLabel: "Filter",
                                         oninput: () => this.change({ filter: this.filter.value, from: 0 }) });
        this.back = element("button", { onclick: () => this.turn(-PAGE_ROWS) }, "Previous");
        this.on = element("button", { onclick: () => this.turn(PAGE_ROWS) }, "Next");
        this.status = element("span", { className: "hint", role: "status" });
        this.headers = this.columns.map(column => sortingHeader(column, sort => this.change({ sort, from: 0 })));
        this.body = element("tbody");
        this.root = element("div", {}, this.title);
        if (table.rows.length > FEW_ROWS || table.rows.length < table.total)
            this.root.append(element("div", { className: "controls" },
                                     this.filter, this.back, this.on, this.status));
        const head = element("thead", {}, element("tr", {}, ...this.headers));
        shareOneStop(head);
        this.root.append(element("div", { className: "scroller" }, element("table", {}, head, this.body)));
    }

    change(changes) {
        setInAddress(Object.fromEntries(
            Object.entries(changes).map(([key, value]) => [`${this.table.key}.${key}`, value])));
        this.show(currentAddress().values);
    }

    turn(rows) {
        const from = this.state.from + rows;
        if (from >= 0 && from < this.shown.length)
            this.change({ from });
    }

    /* Does only as much as the address has changed, so that the rows keep their focus. */
    show(values) {
        const [sort, filter, from] = ["sort", "filter", "from"].map(key => values[`${this.table.key}.${key}`] ?? "");
        const old = this.state;
        this.state = { sort, filter, from: Math.max(parseInt(from) || 0, 0) };
        if (sort !== old.sort)
            this.sort();
        if (sort !== old.sort || filter !== old.filter)
            this.select();
        if (Object.keys(this.state).some(key => this.state[key] !== old[key]))
            this.draw();
    }

    /* Empty cells always come last. */
    sort() {
        const { sort } = this.state, sign = sort[0] === "-" ? -1 : 1, title = this.table.title ?? "Processes";
        const column = this.columns.find(({ key }) => key === sort.replace("-", ""));
        markSorted(this.headers, sort);
        this.title.textContent = !column ? title
            : `${title.split(", by ")[0]}, by ${column.heading}, ${sign < 0 ? "descending" : "ascending"}`;
        this.sorted = this.table.rows;
        if (!column)
            return;
        const keyOf = sortKeyOf(column.kind);
        this.sorted = this.table.rows.map(row => [row[column.index] === null ? null : keyOf(row[column.index]), row])
            .sort(([a], [b]) => a === null || b === null ? (a === null) - (b === null) : sign * order(a, b))
            .map(([, row]) => row);
    }

    /* A row must match every word of the filter. */
    select() {
        if (this.filter.value !== this.state.filter)
            this.filter.value = this.state.filter;
        const words = this.state.filter.toLowerCase().match(/rank\s+\d+\b|\S+/g) ?? [];
        const tests = words.map(word => this.testFor(word));
        this.shown = this.sorted.filter(row => tests.every(test => test(row)));
    }

    /* "FILE:LINE" is a place, or any line of a function. Digits are a rank's or another number if
     * some row has it. Anything else is a part of a name or a path. */
    testFor(word) {
        const ofKind = kind => this.columns.filter(column => column.kind === kind);
        const inAny = (columns, test) => row => columns.some(({ index }) => row[index] !== null && test(row[index], row));
        const [, file, line] = word.match(/^(.*[^:]):(\d+)$/) ?? [];
        const paths = data("sources").map(({ path }) => path.toLowerCase().includes(file ?? word));
        const own = columnOf(this.table, "function"), hasBlocks = columnOf(this.table, "block") >= 0;
        const lastLine = (first, row) => own < 0 || hasBlocks ? first : Math.max(extentOf(row[own])[2], first);
        const inPlace = inAny(ofKind("place"), ([source, first], row) =>
            paths[source] && (!file || first <= line && line <= lastLine(first, row)));

        const [, rank, number] = word.match(/^(rank\s+)?(\d+)$/) ?? [];
        const numbers = ofKind("number"), ranks = numbers.filter(({ key }) => key.endsWith("rank"));
        const isNumber = inAny(ranks.length || rank ? ranks : numbers, value => value === Number(number));
        const isOtherNumber = inAny(numbers, value => value === Number(number));
        if (number && (rank || this.sorted.some(isNumber)))
            return isNumber;

        const has = text => text.toLowerCase().includes(word);
        const inText = inAny(ofKind("text"), has);
        const inName = inAny(ofKind("function"), fn => has(fullName(fn)) || has(partsOfName(fn).own));
        return row => inPlace(row) || inText(row) || inName(row) || isOtherNumber(row);
    }

    cell(row, { kind, index }) {
        const value = row[index], cell = element("td", { className: kind });
        if (value === null)
            return cell;
        if (kind === "function")
            cell.append(functionLink(value));
        else if (kind === "place")
            cell.append(element("a", { href: linkToLine(value), title: pathOf(value[0]) }, spell(kind, value)));
        else
            cell.append(spell(kind, value));
        if (kind === "share")
            cell.style.setProperty("--share", cell.textContent);
        return cell;
    }

    draw() {
        const { from } = this.state, rows = this.shown.slice(from, from + PAGE_ROWS);
        this.body.replaceChildren(...rows.map(
            row => element("tr", {}, ...this.columns.map(column => this.cell(row, column)))));
        shareOneStop(this.body);
        const end = from + rows.length, colder = this.table.total - this.table.rows.length;
        /* A button that is really disabled would lose the focus. */
        this.back.ariaDisabled = from === 0;
        this.on.ariaDisabled = end >= this.shown.length;
        this.status.textContent =
            (rows.length ? `${groupDigits(from + 1)} to ${groupDigits(end)} of ` +
                           groupDigits(this.shown.length) : "No row matches") +
            (colder ? `; CSV and JSON have ${groupDigits(colder)} colder rows` : "");
    }
}

/* A tab of facts and tables. `build` is given a function that makes the elements of some tables. */
class SheetView {
    constructor(section, view, build) {
        this.tables = [];
        section.append(...build((...keys) => keys.filter(key => view.tables[key].rows.length).map(key => {
            this.tables.push(new TableView({ ...view.tables[key], key }));
            return this.tables[this.tables.length - 1].root;
        })));
    }

    show(values) {
        for (const table of this.tables)
            table.show(values);
    }
}
