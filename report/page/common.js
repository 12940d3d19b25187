/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What every part of the page uses. The page's files are joined into one script. */
"use strict";

const parsedData = new Map();

/* Null if the page has no such element. */
function data(name) {
    if (!parsedData.has(name)) {
        const holder = document.getElementById(`data-${name}`);
        parsedData.set(name, holder && JSON.parse(holder.textContent));
    }
    return parsedData.get(name);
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

function pathOf(source) {
    return data("sources")[source][0];
}

function fileNameOf(source) {
    const path = pathOf(source);
    return path.slice(path.lastIndexOf("/") + 1);
}

function linkTo([source, line]) {
    return `#source/${source}/${line}`;
}

function heatColour(strength) {
    return `rgb(var(--heat) / ${strength.toFixed(3)})`;
}

const groupDigits = new Intl.NumberFormat("en").format;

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
