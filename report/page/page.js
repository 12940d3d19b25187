/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Builds each tab when it is first shown. The address names the tab, so links and Back work. */

function facts(view) {
    return element("dl", { className: "facts" }, ...view.facts.map(({ heading, kind, value }) =>
        element("div", {}, element("dt", {}, heading),
                element("dd", { title: spell(kind, value) }, spell(kind, value)))));
}

function notes(view) {
    return view.notes.map(text => note(`Note: ${text}.`));
}

function summaryTab() {
    const view = data("summary"), tables = view.tables;
    return [
        facts(view),
        ...tables.warnings.rows.map(([text]) => element("p", { className: "warning" }, text)),
        ...notes(data("page")),
        ...treemap(data("functions").tables.functions),
        element("div", { className: "side-by-side" },
                ...tableViews(tables.working_set, tables.endings, tables.hosts)),
        ...notes(view),
        ...tableViews(tables.processes),
    ];
}

function tableTab(name) {
    const views = tableViews(data(name).tables[name]);
    return views.length ? views : [note(`No ${name} were counted.`), ...notes(data("page"))];
}

function ranksTab() {
    const view = data("ranks"), tables = view.tables;
    if (!tables.hosts.total)
        return notes(data("summary"));
    return [
        facts(view),
        ...notes(view),
        ...heatMap(data("heat-map")),
        ...tableViews(tables.functions),
        element("div", { className: "side-by-side" }, ...tableViews(tables.ranks, tables.hosts)),
    ];
}

let sourceView;

const TABS = new Map([
    ["summary", section => section.append(...summaryTab())],
    ["functions", section => section.append(...tableTab("functions"))],
    ["blocks", section => section.append(...tableTab("blocks"))],
    ["calls", section => section.append(...tableTab("calls"))],
    ["ranks", section => section.append(...ranksTab())],
    ["source", section => sourceView = new SourceView(section)],
]);

function showTab() {
    const [wanted, ...numbers] = location.hash.slice(1).split("/");
    const name = TABS.has(wanted) ? wanted : "summary";
    const section = document.getElementById(`view-${name}`);
    for (const other of document.querySelectorAll("section"))
        other.hidden = other !== section;
    for (const link of document.querySelectorAll("nav a"))
        link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
    if (!section.hasChildNodes())
        TABS.get(name)(section);
    if (name === "source")
        sourceView.show(...numbers.map(Number));
}

document.getElementById("inputs").textContent = data("page").inputs.join(" ");
document.title = `arctally: ${data("page").inputs[0]}`;
window.addEventListener("hashchange", showTab);
showTab();
