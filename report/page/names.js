/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Functions' names. In C++ most of one is template arguments, so the page shows the rest. */

const NAME_TOKENS = new RegExp([
    /\boperator(?:\(\)|\[\]|<=>|<<=?|>>=?|->\*?|[<>]=?|\b) ?/,
    /\)[<>]+=?\(|->/, /* Parts of an expression, and no brackets. */
    /\)(?: const| volatile| &&?)*/,
    /[<>( ]|\w+|[^<>() \w]+/,
].map(pattern => pattern.source).join("|"), "g");

/* Gives the qualified name with no return type and no template arguments, and the parameters with
 * "<…>" for theirs. */
function splitName(name) {
    if (!/[<(]/.test(name))
        return { own: name, parameters: "" };
    const plain = name.replace(/\(anonymous namespace\)::|\[abi:\w+\]| \[clone [^\]]*\]/g, "");
    let own = "", parameters = "", inOperator = false;
    const open = [];
    for (const token of plain.match(NAME_TOKENS) ?? []) {
        const isClose = token === ">" ? open[open.length - 1] === "<" : /^\)(?![<>])/.test(token);
        if (token === "(" && !open.length)
            parameters = "", inOperator = false;
        if (isClose)
            open.splice(open.lastIndexOf(token[0] === ")" ? "(" : "<"));
        if (!open.includes("<") && (open.length || token[0] === "(" || token[0] === ")"))
            parameters += token === "<" ? "<\u2026" : token;
        else if (!open.length && token === " " && !inOperator)
            own = "";
        else if (!open.length && token !== "<" && !isClose)
            own += token, inOperator = inOperator || /^operator\b/.test(token);
        if (token === "<" || token === "(")
            open.push(token);
    }
    if (/^[^[]/.test(own))
        return { own: own.trim(), parameters };
    /* One that returns an array or a function stands inside that type, as in `char (&f<T>()) [3]`. */
    const inner = plain.match(/ \([*&]+(.+)\)(?: (?:\[\d*\])+|\([^()]*\))$/);
    return inner ? splitName(inner[1]) : { own: name, parameters: "" };
}

const splitNames = new Map();

/* A function is the number of one in the page, or the name of one that is not instrumented. */
function fullName(fn) {
    return typeof fn === "string" ? fn : data("names")[fn][0];
}

function partsOfName(fn) {
    if (!splitNames.has(fn))
        splitNames.set(fn, splitName(fullName(fn)));
    return splitNames.get(fn);
}

/* The end of its own name, such as "lexer::get". The filter of a table finds it. */
function shortName(fn) {
    const own = partsOfName(fn).own, operator = own.search(/\boperator /);
    const parts = (operator < 0 ? own : own.slice(0, operator)).split("::");
    return parts.slice(-2).join("::") + (operator < 0 ? "" : own.slice(operator));
}

/* Its source, first line and last line, or nothing. */
function extentOf(fn) {
    return typeof fn === "string" ? [] : data("names")[fn].slice(1);
}

/* Stands for the function in an address, and is the same whenever the page is made. */
function functionKey(fn) {
    const name = fullName(fn);
    if (name === partsOfName(fn).own)
        return name;
    let hash = 0;
    for (let i = 0; i < name.length; i++)
        hash = Math.imul(hash, 1000003) + name.charCodeAt(i) >>> 0;
    return `${shortName(fn)}.${hash.toString(36)}`;
}

function linkToFunction(fn) {
    const [source] = extentOf(fn);
    return source === undefined ? null : addressOf("source", { file: fileKey(source), function: functionKey(fn) });
}

/* A long name breaks after a scope. */
function functionLink(fn, text = partsOfName(fn).own) {
    const { parameters } = partsOfName(fn), href = linkToFunction(fn);
    const pieces = text.split(/(::)/).flatMap(piece => piece === "::" ? [piece, element("wbr")] : piece);
    const name = element(href ? "a" : "span", { className: "name", ...href && { href } }, ...pieces);
    return element("span", { className: "function-name", title: fullName(fn) }, name,
                   element("span", { className: "parameters" }, parameters));
}
