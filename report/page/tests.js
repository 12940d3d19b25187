/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Coverage by test: the tests of a line, and the coverage of one test. */

const LINKED_TESTS = 200; /* A line links to so many of its tests. */

class Tests {
    constructor({ names, sets, files }) {
        this.names = names;
        this.numbers = new Map(names.map((name, number) => [name, number]));
        for (const set of sets)
            for (let i = 1; i < set.length; i++)
                set[i] += set[i - 1];
        this.sets = sets;
        this.items = new Map(files.map(({ name, items }) => [name, items]));
    }

    /* For each line of the file, and for each measure: the sets of tests that cover its items. */
    setsByLine(file) {
        const items = this.items.get(file) ?? [], lines = new Map();
        for (let i = 0; i < items.length; i += 3) {
            if (!lines.has(items[i]))
                lines.set(items[i], [[], [], []]);
            lines.get(items[i])[items[i + 1]].push(this.sets[items[i + 2]]);
        }
        return lines;
    }

    /* How many of these items the test covers. */
    covered(test, sets) {
        const number = this.numbers.get(test);
        return sets.filter(set => set.includes(number)).length;
    }

    /* A source, with the scores that one test alone would give it. Conditions are not kept by test. */
    narrow(source, test) {
        const lines = [...this.setsByLine(source.name).values()];
        return { ...source, scores: source.scores.map(([, total], measure) => measure > 2 ? [0, 0] :
            [Math.min(total, this.covered(test, lines.flatMap(sets => sets[measure]))), total]) };
    }

    links(set, values) {
        const links = set.slice(0, LINKED_TESTS).map(number => this.names[number])
            .map(test => element("a", { href: addressOf("coverage", { ...values, test }) }, test));
        const count = `${groupDigits(set.length)} test${set.length === 1 ? "" : "s"}`;
        return [element("b", {}, `${count} ran line ${values.line}`), ...links,
                set.length > links.length ? `and ${groupDigits(set.length - links.length)} more` : ""];
    }

    /* `choose` gets a test's name, or "" for all tests. */
    chooser(choose) {
        const input = element("input", { type: "search", placeholder: `All ${groupDigits(this.names.length)} tests`,
                                         oninput: () => (!input.value || this.numbers.has(input.value)) && choose(input.value) });
        const list = element("datalist", { id: "test-names" });
        for (const value of this.names)
            list.append(element("option", { value }));
        input.setAttribute("list", list.id);
        return { input, root: element("div", { className: "controls test-chooser" },
                                      element("label", {}, "Show what one test covers: ", input), list) };
    }
}
