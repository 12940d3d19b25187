/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A table that sorts and filters all its rows, and puts only a page of them in the document. */

const PAGE_ROWS = 100;
const FEW_ROWS = 10; /* So many need no filter. */

const order = (a, b) => (a > b) - (a < b);

function comparison(kind) {
    if (kind !== "place")
        return order;
    const names = data("sources").map((_, source) => fileNameOf(source));
    return (a, b) => order(names[a[0]], names[b[0]]) || a[0] - b[0] || a[1] - b[1];
}

const isWordy = column => column.kind === "text" || column.kind === "place";

class TableView {
    constructor(table) {
        this.table = table;
        this.columns = table.columns.map((column, index) => ({ ...column, index }))
                                    .filter(column => column.kind);
        this.placeIndex = columnOf(table, "file");
        this.sorted = this.shown = table.rows;
        this.first = 0;

        this.filter = element("input", { type: "search", placeholder: "Filter by name or file",
                                         ariaLabel: "Filter", oninput: () => this.select() });
        this.back = element("button", { onclick: () => this.turn(-PAGE_ROWS) }, "Previous");
        this.on = element("button", { onclick: () => this.turn(PAGE_ROWS) }, "Next");
        this.status = element("span", { className: "hint", role: "status" });
        this.headers = this.columns.map(column => this.header(column));
        this.body = element("tbody");
        this.root = element("div", {}, element("h2", {}, table.title ?? "Processes"));
        if (table.rows.length > FEW_ROWS || table.rows.length < table.total)
            this.root.append(element("div", { className: "controls" },
                                     this.filter, this.back, this.on, this.status));
        const head = element("thead", {}, element("tr", {}, ...this.headers));
        this.root.append(element("div", { className: "scroller" },
                                 element("table", {}, head, this.body)));
        this.draw();
    }

    header(column) {
        const cell = element("th", { className: column.kind, scope: "col" });
        cell.dataset.key = column.key;
        cell.append(element("button", { onclick: () => this.sort(column, cell) }, column.heading));
        return cell;
    }

    /* Names start from A and numbers from the largest. Empty cells always come last. */
    sort(column, cell) {
        const ascending = cell.ariaSort ? cell.ariaSort === "descending" : isWordy(column);
        for (const header of this.headers)
            header.ariaSort = null;
        cell.ariaSort = ascending ? "ascending" : "descending";
        const compare = comparison(column.kind), sign = ascending ? 1 : -1, at = column.index;
        this.sorted = this.table.rows.slice().sort((a, b) =>
            a[at] === null || b[at] === null ? (a[at] === null) - (b[at] === null)
                                             : sign * compare(a[at], b[at]));
        this.select();
    }

    /* A row must have every word of the filter in some name or path. */
    select() {
        const words = this.filter.value.toLowerCase().split(/\s+/).filter(Boolean);
        const wordy = this.columns.filter(isWordy);
        const paths = data("sources").map(([path]) => path.toLowerCase());
        const has = (row, word) => wordy.some(({ kind, index }) => row[index] !== null &&
            (kind === "place" ? paths[row[index][0]] : row[index].toLowerCase()).includes(word));
        this.shown = this.sorted.filter(row => words.every(word => has(row, word)));
        this.first = 0;
        this.draw();
    }

    turn(rows) {
        this.first += rows;
        this.draw();
    }

    cell(row, { key, kind, index }) {
        const value = row[index], text = spell(kind, value), place = row[this.placeIndex];
        const cell = element("td", { className: kind });
        const isLink = place && (kind === "place" || key === "function");
        cell.append(isLink ? element("a", { href: linkTo(place) }, text) : text);
        if (kind === "share" && value !== null)
            cell.style.setProperty("--share", text);
        if (isWordy({ kind }) && value !== null)
            cell.title = kind === "place" ? pathOf(value[0]) : text;
        return cell;
    }

    draw() {
        const rows = this.shown.slice(this.first, this.first + PAGE_ROWS);
        this.body.replaceChildren(...rows.map(
            row => element("tr", {}, ...this.columns.map(column => this.cell(row, column)))));
        const end = this.first + rows.length, colder = this.table.total - this.table.rows.length;
        this.back.disabled = this.first === 0;
        this.on.disabled = end === this.shown.length;
        this.status.textContent =
            (rows.length ? `${groupDigits(this.first + 1)} to ${groupDigits(end)} of ` +
                           groupDigits(this.shown.length) : "No row matches") +
            (colder ? `; CSV and JSON have ${groupDigits(colder)} colder rows` : "");
    }
}

function tableViews(...tables) {
    return tables.filter(table => table.rows.length).map(table => new TableView(table).root);
}
