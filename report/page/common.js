/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What every part of the page uses. The page's files are joined into one script. */
"use strict";

const loadedData = new Map();

async function unpack(base64) {
    const text = atob(base64), bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++)
        bytes[i] = text.charCodeAt(i);
    const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
    return new Response(stream).text();
}

/* Makes these elements of the page available to data(). */
async function load(...names) {
    for (const name of names.filter(name => !loadedData.has(name))) {
        const holder = document.getElementById(`data-${name}`);
        const text = holder?.textContent ?? "null";
        loadedData.set(name, JSON.parse(holder?.type === "application/zlib" ? await unpack(text) : text));
    }
}

/* Null if the page has no such element. */
function data(name) {
    return loadedData.get(name);
}

/* Children that are strings become text nodes, so nothing from a profile is read as markup. */
function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

function note(text) {
    return element("p", { className: "note" }, text);
}

function notes(view) {
    return view.notes.map(text => note(`Note: ${text}.`));
}

function pathOf(source) {
    return data("sources")[source].path;
}

function fileNameOf(source) {
    const path = pathOf(source);
    return path.slice(path.lastIndexOf("/") + 1);
}

function heatColour(strength) {
    return `rgb(var(--heat) / ${strength.toFixed(3)})`;
}

const groupDigits = new Intl.NumberFormat("en").format;
const order = (a, b) => (a > b) - (a < b);

function spell(kind, value) {
    if (value === null)
        return "";
    switch (kind) {
    case "count":
        return groupDigits(value);
    case "share":
        return `${(100 * value).toFixed(1)}%`;
    case "ratio":
        return value.toFixed(2);
    case "place":
        return `${fileNameOf(value[0])}:${value[1]}`;
    default:
        return String(value);
    }
}

function columnOf(table, key) {
    return table.columns.findIndex(column => column.key === key);
}

/* Makes the links and buttons in a container one stop of the Tab key. Left and right go through
 * them, and in a table up and down keep to a column. Call it again whenever they change. */
function shareOneStop(container) {
    const stops = [...container.querySelectorAll("a[href], button")];
    const choose = chosen => stops.forEach(stop => stop.setAttribute("tabindex", stop === chosen ? 0 : -1));
    choose(stops[0]);
    container.onkeydown = event => {
        const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
        if (!step || event.altKey)
            return;
        const cell = /Up|Down/.test(event.key) && event.target.closest("td");
        const row = cell && cell.parentNode[step < 0 ? "previousSibling" : "nextSibling"];
        const next = row?.cells?.[cell.cellIndex].querySelector("a[href], button") ??
                     stops[stops.indexOf(event.target) + step];
        event.preventDefault();
        if (next) {
            choose(next);
            next.focus();
        }
    };
}
