/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Builds each tab when it is first shown, and keeps it in step with the address. */

function facts(view) {
    return element("dl", { className: "facts" }, ...view.facts.map(({ heading, kind, value }) =>
        element("div", {}, element("dt", {}, heading),
                kind === "function" ? element("dd", {}, functionLink(value, shortName(value)))
                                    : element("dd", { title: spell(kind, value) }, spell(kind, value)))));
}

/* One warning ends with the name of the hottest function. */
function warning(text, hottest) {
    const name = hottest && `: ${fullName(hottest.value)}`;
    return element("p", { className: "warning" }, ...name && text.endsWith(name)
        ? [text.slice(0, 2 - name.length), functionLink(hottest.value)] : [text]);
}

function summaryTab(section) {
    const view = data("summary"), hottest = view.facts.find(fact => fact.kind === "function");
    return new SheetView(section, view, tables => [
        facts(view),
        ...view.tables.warnings.rows.map(([text]) => warning(text, hottest)),
        ...notes(data("page")),
        ...treemap(data("functions").tables.functions),
        element("div", { className: "side-by-side" }, ...tables("working_set", "endings", "hosts")),
        ...notes(view),
        ...tables("processes"),
    ]);
}

function tableTab(name) {
    return section => new SheetView(section, data(name), tables => data(name).tables[name].rows.length
        ? tables(name) : [note(`No ${name} were counted.`), ...notes(data("page"))]);
}

function ranksTab(section) {
    const view = data("ranks");
    return new SheetView(section, view, tables => !view.tables.hosts.total ? notes(data("summary")) : [
        facts(view),
        ...notes(view),
        ...heatMap(data("heat-map")),
        ...tables("functions"),
        element("div", { className: "side-by-side" }, ...tables("ranks", "hosts")),
    ]);
}

/* The data that each needs, and what makes its view. A view's `show` takes the address's values. */
const TABS = new Map([
    ["summary", { needs: ["names", "summary", "functions"], make: summaryTab }],
    ["coverage", { needs: ["coverage", "tests"], make: section => new CoverageView(section) }],
    ["functions", { needs: ["names", "functions"], make: tableTab("functions") }],
    ["blocks", { needs: ["names", "blocks"], make: tableTab("blocks") }],
    ["calls", { needs: ["names", "calls"], make: tableTab("calls") }],
    ["ranks", { needs: ["names", "summary", "ranks", "heat-map"], make: ranksTab }],
    ["source", { needs: ["names", "call-graph"], make: section => new SourceView(section) }],
]);

/* The link that was followed from each address, to get the focus again on the way back. */
const followedLinks = new Map();

function keepFocus(section, address) {
    const isShown = node => node?.isConnected && node !== document.body && !node.closest("[hidden]");
    if (!isShown(document.activeElement) || document.activeElement === section)
        [followedLinks.get(address), section].find(isShown).focus({ preventScroll: true });
}

async function showAddress() {
    const { tab: name, values } = currentAddress(), tab = TABS.get(name), address = addressOf(name, values);
    const section = document.getElementById(`view-${name}`);
    await load(...tab.needs);
    tab.view = tab.view ?? tab.make(section);
    const reveal = await tab.view.show(values);
    const isFirst = !document.querySelector("section:not([hidden])");
    for (const other of document.querySelectorAll("section"))
        other.hidden = other !== section;
    for (const link of document.querySelectorAll("nav a"))
        link.ariaCurrent = link.hash.startsWith(`#${name}`) ? "page" : null;
    section.tabIndex = -1;
    if (!isFirst)
        keepFocus(section, address);
    scrollTo(0, memory.scrolls[address] ?? 0);
    if (!(address in memory.scrolls))
        reveal?.();
    remember();
}

function showInputs() {
    document.getElementById("inputs").textContent = data("page").inputs.join(" ");
    document.title = `arctally: ${data("page").inputs[0]}`;
}

/* Data may take a while to unpack, so each address waits for the one before. */
let shown = load("page", "sources").then(showInputs), waiting = 0;

function onAddress() {
    waiting++;
    shown = shown.then(showAddress).catch(error => {
        document.querySelector("main").prepend(note(`This view cannot be shown: ${error}`));
        console.error(error);
    }).then(() => waiting--);
}

/* A link leads to what it names, and only a tab's own link to where that was last scrolled. */
function onClick({ target }) {
    const link = target.closest("main a[href]");
    remember();
    if (!link)
        return;
    followedLinks.set(memory.tabs[currentAddress().tab], link);
    delete memory.scrolls[link.getAttribute("href")];
    if (link.getAttribute("href") === location.hash)
        onAddress();
}

function onKey(event) {
    if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey)
        return;
    const link = document.querySelectorAll("nav a")[event.key - 1];
    link?.focus({ preventScroll: true });
    link?.click();
    TABS.get(currentAddress().tab).view?.onKey?.(event.key);
}

let scrollTimer;

function onScroll() {
    clearTimeout(scrollTimer);
    scrollTimer = setTimeout(() => waiting || remember(), 200);
}

history.scrollRestoration = "manual";
addEventListener("hashchange", onAddress);
addEventListener("click", event => waiting || onClick(event));
addEventListener("keydown", event => waiting || onKey(event));
addEventListener("scroll", onScroll);
onAddress();
