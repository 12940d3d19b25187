/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The tab of coverage: a tree of folders and files, and one file's source with what was missed. */

const MEASURES = ["lines", "functions", "branches", "conditions"];
const OPEN_ROWS = 300; /* Folders start open, level by level, while the tree stays this short. */

const shareOf = ([covered, total]) => total ? covered / total : null;

/* As in the command's table, it is 100% only if nothing was missed, and 0% only if all was. */
function spellScore(score) {
    const share = shareOf(score);
    return share === null ? "-" : spell("share", share % 1 ? Math.min(Math.max(share, 0.001), 0.999) : share);
}

function scoreCell(score) {
    const bar = element("span", { className: "bar", hidden: !score[1] });
    bar.style.setProperty("--share", `${100 * shareOf(score)}%`);
    return element("td", { className: "score" }, bar, element("span", { className: "percent" }, spellScore(score)),
                   element("span", { className: "hint fraction" }, score.map(groupDigits).join("/")));
}

/* Each folder has the sums of what is below it. One that holds only another is joined with it. */
function treeOf(files) {
    const folder = (label, path) => ({ label, path, scores: MEASURES.map(() => [0, 0]), children: new Map() });
    const root = folder("total", "");
    for (const { name, scores } of files) {
        let node = root;
        for (const part of name.match(/[^/]*\/|[^/]+/g)) {
            node.scores = node.scores.map((sum, measure) => sum.map((count, i) => count + scores[measure][i]));
            if (!node.children.has(part))
                node.children.set(part, part.endsWith("/") ? folder(part, node.path + part) : { label: part, path: name, scores });
            node = node.children.get(part);
        }
    }
    const join = node => {
        const children = node.children && [...node.children.values()].map(join);
        return node !== root && children?.length === 1 && children[0].children
            ? { ...children[0], label: node.label + children[0].label } : { ...node, children };
    };
    return join(root);
}

function openDepth(root) {
    let depth = 0;
    for (let level = root.children, rows = level.length; level.length; depth++) {
        level = level.flatMap(node => node.children ?? []);
        if ((rows += level.length) > OPEN_ROWS)
            break;
    }
    return depth;
}

class CoverageTree {
    constructor(files, test) {
        this.test = test;
        this.files = files;
        this.measures = MEASURES.filter((_, measure) => measure < 3 || files.some(file => file.scores[measure][1]));
        const change = changes => {
            setInAddress(changes);
            this.show(currentAddress().values);
        };
        this.change = change;
        this.filter = element("input", { type: "search", placeholder: "Filter by path", ariaLabel: "Filter",
                                         oninput: () => change({ filter: this.filter.value }) });
        this.headers = ["file", ...this.measures, "missed"].map(key => sortingHeader(
            { key, heading: key === "missed" ? "missed lines" : key, kind: key === "file" ? "text" : "",
              startsHigh: key === "missed" }, sort => change({ sort })));
        const head = element("thead", {}, element("tr", {}, ...this.headers));
        shareOneStop(head);
        this.title = element("h2");
        this.body = element("tbody");
        this.root = element("div", {}, this.title, element("div", { className: "controls" }, this.filter),
                            element("div", { className: "scroller" }, element("table", { className: "tree" }, head, this.body)));
    }

    comparison(sort) {
        const key = sort.replace("-", ""), sign = sort[0] === "-" ? -1 : 1, measure = MEASURES.indexOf(key);
        const keyOf = ({ label, scores, children }) =>
            key === "missed" ? scores[0][1] - scores[0][0]
            : measure >= 0 ? shareOf(scores[measure]) ?? 2 * sign : (children ? "0" : "1") + label;
        return (a, b) => sign * order(keyOf(a), keyOf(b));
    }

    row(node, depth, isOpen) {
        const toggle = () => {
            this.toggled[this.toggled.has(node.path) ? "delete" : "add"](node.path);
            this.change({ toggled: [...this.toggled].join("\n") });
            [...this.body.querySelectorAll("button")].find(button => button.value === node.path).focus();
        };
        const name = !node.path ? element("b", {}, node.label)
            : node.children ? element("button", { value: node.path, ariaExpanded: isOpen, onclick: toggle }, node.label)
            : element("a", { href: addressOf("coverage", { file: node.path, test: this.test }) }, node.label);
        const cell = element("td", { className: "text" }, name);
        cell.style.paddingLeft = `${10 + 18 * depth}px`;
        return element("tr", {}, cell, ...this.measures.map((_, measure) => scoreCell(node.scores[measure])),
                       element("td", {}, groupDigits(node.scores[0][1] - node.scores[0][0])));
    }

    /* `toggled` lists the folders that are not as they start. */
    show({ filter = "", sort = "file", toggled = "" }) {
        if (this.shown === (this.shown = JSON.stringify([filter, sort, toggled])))
            return;
        if (this.filter.value !== filter)
            this.filter.value = filter;
        const words = filter.toLowerCase().split(/\s+/), compare = this.comparison(sort);
        const root = treeOf(this.files.filter(({ name }) => words.every(word => name.toLowerCase().includes(word))));
        this.toggled = new Set(toggled.split("\n").filter(Boolean));
        const deepest = openDepth(root), rows = document.createDocumentFragment();
        const add = (node, depth) => {
            const isOpen = depth < 0 || depth < deepest !== this.toggled.has(node.path);
            rows.append(this.row(node, Math.max(depth, 0), isOpen));
            for (const child of isOpen && node.children?.sort(compare) || [])
                add(child, depth + 1);
        };
        add(root, -1);
        this.body.replaceChildren(rows);
        shareOneStop(this.body);
        markSorted(this.headers, sort);
        const sorted = this.headers.find(header => header.ariaSort);
        this.title.textContent = sorted ? `Coverage, by ${sorted.textContent}, ${sorted.ariaSort}` : "Coverage";
    }
}

/* Each state has a sign as well as a colour. */
const MARKS = { missed: "\u2717", partial: "\u25d0", covered: "" };

function stateOf([count, taken, branches, seen, conditions]) {
    return !count ? "missed" : taken < branches || seen < conditions ? "partial" : "covered";
}

class CoveredSource {
    /* `tests` is null if the page has none. With a `test`, lines have no counts: it ran them or not. */
    constructor({ name, scores }, { lines, coverage = [] }, tests, test) {
        Object.assign(this, { name, tests, test, sets: tests?.setsByLine(name) });
        const entries = byLine(coverage, 6);
        for (const [line, [, , branches]] of test ? entries : []) {
            const [ran, , taken] = (this.sets.get(line) ?? [[], [], []]).map(sets => tests.covered(test, sets));
            entries.set(line, [ran, Math.min(taken, branches), branches, 0, 0]);
        }
        const width = groupDigits([...entries.values()].reduce((most, [count]) => Math.max(most, count), 0)).length;
        this.listing = new Listing(lines, width + (tests ? 21 : 14),
                                   (number, line) => this.annotate(entries.get(number), number, line));
        this.listing.root.addEventListener("click", () => this.choose(this.listing.chosen));
        this.lineTests = element("div", { className: "line-tests", hidden: true });
        /* Missed lines that follow one another are one stop. */
        this.gaps = [...entries].filter(([, entry], i, all) => stateOf(entry) === "partial" ||
            (stateOf(entry) === "missed" && (!i || stateOf(all[i - 1][1]) !== "missed"))).map(([line]) => line);
        this.status = element("span", { className: "hint", role: "status" });
        this.root = element("div", {},
            element("div", { className: "controls sticky" },
                    element("a", { href: addressOf("coverage", { test }) }, "All files"), element("b", {}, test ? `${name}, by ${test}` : name),
                    ...MEASURES.flatMap((measure, i) => scores[i][1] ? `${spellScore(scores[i])} of ${measure}` : [])
                               .map(text => element("span", {}, text)),
                    element("button", { onclick: () => this.step(-1) }, "Previous gap (p)"),
                    element("button", { onclick: () => this.step(1) }, "Next gap (n)"), this.status),
            element("p", { className: "hint" },
                    `${MARKS.missed} never ran. ${MARKS.partial} ran, but not every way. ` +
                    `Beside each line: ${test ? "" : "how often it ran, and "}how many of its branches were taken.` +
                    (tests ? " Then comes the number of tests that ran it; choose the line to see them." : "")),
            this.listing.root, this.lineTests);
    }

    testsOf(line) {
        return this.sets?.get(line)?.[0][0];
    }

    annotate(entry, number, line) {
        if (!entry)
            return [];
        const [count, taken, branches, seen, conditions] = entry, state = stateOf(entry);
        line.classList.add(state);
        const title = `${taken} of ${branches} branches` + (conditions ? `, ${seen} of ${conditions} conditions` : "");
        return [element("span", { className: "mark", role: "img", ariaLabel: state }, MARKS[state]),
                element("span", { className: "count" }, this.test ? "" : groupDigits(count)),
                element("span", { className: "bias", title }, branches ? `${taken}/${branches}` : ""),
                ...this.tests ? [element("span", { className: "tests", title: "Tests that ran this line" },
                                         groupDigits(this.testsOf(number)?.length ?? 0))] : []];
    }

    choose(line) {
        this.listing.choose(line);
        const set = this.testsOf(line);
        this.lineTests.hidden = !set;
        this.lineTests.replaceChildren(...set ? this.tests.links(set, { file: this.name, line }) : []);
        const position = this.gaps.indexOf(line), count = this.gaps.length;
        this.status.textContent = position < 0 ? `${count} gap${count === 1 ? "" : "s"}` : `Gap ${position + 1} of ${count}`;
    }

    /* It goes round at the ends. */
    step(sign) {
        const gaps = sign > 0 ? this.gaps : [...this.gaps].reverse();
        const line = gaps.find(gap => sign * (gap - this.listing.chosen) > 0) ?? gaps[0];
        if (!line)
            return;
        this.choose(line);
        this.listing.reveal(line);
        setInAddress({ line });
    }
}

class CoverageView {
    constructor(section) {
        this.tests = data("tests") && new Tests(data("tests"));
        this.chooser = this.tests?.chooser(test => location.assign(addressOf("coverage", { ...currentAddress().values, test })));
        this.overview = element("div");
        this.holder = element("div");
        section.append(this.chooser?.root ?? "", this.overview, this.holder);
    }

    /* With "", all tests together. */
    chooseTest(test) {
        this.test = test;
        this.source = null;
        this.sources = data("sources").map(source => test && source.scores ? this.tests.narrow(source, test) : source);
        const files = this.sources.filter(source => source.scores);
        this.tree = new CoverageTree(files, test);
        this.overview.replaceChildren(...notes(data("coverage")),
                                      files.length ? this.tree.root : note("No source has lines to cover."));
        if (this.chooser)
            this.chooser.input.value = test;
    }

    async show(values) {
        const test = this.tests?.numbers.has(values.test) ? values.test : "";
        if (test !== this.test)
            this.chooseTest(test);
        const found = values.file ? findSource(values.file) : -1;
        const source = data("sources")[found]?.scores ? found : -1, file = await loadListing(source);
        this.overview.hidden = Boolean(values.file);
        this.holder.hidden = !values.file;
        if (!values.file)
            return this.tree.show(values);
        if (source !== this.source) {
            this.source = source;
            this.file = file.lines && new CoveredSource(this.sources[source], file, this.tests, test);
            this.holder.replaceChildren(this.file?.root ?? file.lack);
        }
        this.file?.choose(Number(values.line) || 0);
        return () => this.file?.listing.reveal(Number(values.line));
    }

    onKey(key) {
        if (!this.holder.hidden && (key === "n" || key === "p"))
            this.file?.step(key === "n" ? 1 : -1);
    }
}
