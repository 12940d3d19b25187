/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The address holds all that a view shows, as in #functions?functions.sort=-calls. So links, Back
 * and a reload return to it. It names files and functions, and so fits a page that is made again. */

/* Values that are empty are left out. */
function addressOf(tab, values) {
    const query = Object.entries(values).filter(([, value]) => value)
        .map(([key, value]) => `${key}=${encodeURIComponent(value).replace(/%2F|%3A|%2C/g, decodeURIComponent)}`);
    return `#${tab}${query.length ? "?" : ""}${query.join("&")}`;
}

function parseAddress(address) {
    const [, tab, query] = address.match(/^#?([^?]*)\??(.*)/);
    return { tab: TABS.has(tab) ? tab : data("page").first_tab,
             values: Object.fromEntries(new URLSearchParams(query)) };
}

const currentAddress = () => parseAddress(location.hash);

/* What no address holds: the last address of each tab, and how far each address was scrolled. The
 * browser's history keeps it over a reload. */
const memory = { tabs: {}, scrolls: {}, ...history.state };

function remember(address = location.hash) {
    const { tab, values } = parseAddress(address);
    memory.tabs[tab] = addressOf(tab, values);
    memory.scrolls[memory.tabs[tab]] = scrollY;
    history.replaceState(memory, "", address || undefined);
    for (const link of document.querySelectorAll("nav a"))
        link.href = memory.tabs[link.hash.match(/\w+/)[0]] ?? link.hash;
}

/* Changes the address of the view that is shown, with no new entry in the history. */
function setInAddress(changes) {
    const { tab, values } = currentAddress();
    remember(addressOf(tab, { ...values, ...changes }));
}

function fileKey(source) {
    return data("sources")[source].name ?? pathOf(source);
}

/* -1 if the page has no such file. */
function findSource(key) {
    const sources = data("sources"), exact = sources.findIndex((_, source) => fileKey(source) === key);
    return exact >= 0 ? exact : sources.findIndex(({ path }) => `/${path}`.endsWith(`/${key}`));
}

function linkToLine([source, line]) {
    return addressOf("source", { file: fileKey(source), line });
}
