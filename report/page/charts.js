/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The treemap and the heat map. They use only what D3 has had since version 5. */

const TREEMAP = { height: 400, mostTiles: 400, leastShare: 0.0002, leastFileShare: 0.002, fileLabel: 18 };
const HEAT_MAP = { row: 20, names: 260, axis: 22, widestCell: 90, tickGap: 56 };
const CHARACTER = 7.4; /* The pixels to allow for one in a label. */

function shorten(text, pixels) {
    const room = Math.floor(pixels / CHARACTER);
    if (text.length <= room)
        return text;
    return room < 7 ? "" : `${text.slice(0, room - 1)}\u2026`;
}

/* Draws again whenever the width changes, which includes when its tab is first shown. */
function chart(label, height, draw) {
    const svg = d3.create("svg").attr("class", "chart").attr("height", height)
                  .attr("role", "group").attr("aria-label", label);
    const holder = element("div", {}, svg.node());
    let drawnWidth = 0;
    new ResizeObserver(() => {
        if (!holder.clientWidth || holder.clientWidth === drawnWidth)
            return;
        drawnWidth = holder.clientWidth;
        svg.selectAll("*").remove();
        draw(svg, drawnWidth);
        shareOneStop(holder);
    }).observe(holder);
    return holder;
}

/* Files with their hottest functions. The functions that are too small to see are gathered in one
 * tile of their file, and such files in one of their own, so each has its whole share. */
function heatTree(table) {
    const [share, place, name] = ["share", "file", "function"].map(key => columnOf(table, key));
    const files = new Map();
    table.rows.forEach((row, position) => {
        const source = row[place] ? row[place][0] : -1;
        if (!files.has(source))
            files.set(source, { source, children: [], cold: { share: 0, count: 0 } });
        const { children, cold } = files.get(source);
        if (position < TREEMAP.mostTiles && row[share] >= TREEMAP.leastShare)
            children.push({ fn: row[name], name: shortName(row[name]), share: row[share] });
        else if (row[share] > 0)
            cold.share += row[share], cold.count++;
    });
    const rest = { name: "other files", children: [], cold: { share: 0, count: 0 } }, shown = [rest];
    for (const file of files.values()) {
        file.name = file.source < 0 ? "no source" : fileNameOf(file.source);
        if (file.children.length || file.cold.share >= TREEMAP.leastFileShare)
            shown.push(file);
        else
            rest.cold.share += file.cold.share, rest.cold.count += file.cold.count;
    }
    for (const { source, children, cold } of shown.filter(file => file.cold.count))
        children.push({ ...cold, source, name: `${groupDigits(cold.count)} colder function${cold.count > 1 ? "s" : ""}` });
    return d3.hierarchy({ children: shown.filter(file => file.children.length) })
             .sum(node => node.share ?? 0).sort((a, b) => b.value - a.value);
}

function linkToTile({ fn, source }) {
    return fn === undefined ? addressOf("functions", { "functions.filter": source >= 0 && pathOf(source) })
                            : linkToFunction(fn) ?? "#functions";
}

function drawTreemap(svg, width, root) {
    const wide = node => node.x1 - node.x0, high = node => node.y1 - node.y0;
    const hasLabel = node => node.depth === 1 && high(node) > 3 * TREEMAP.fileLabel;
    d3.treemap().size([width, TREEMAP.height]).paddingInner(node => node.depth ? 1 : 4)
      .paddingTop(node => hasLabel(node) ? TREEMAP.fileLabel : 0).round(true)(root);
    const place = selection => selection.attr("transform", node => `translate(${node.x0},${node.y0})`);
    const label = (selection, y, text) => selection.append("text").attr("x", 5).attr("y", y)
        .text(node => high(node) > y + 3 ? shorten(text(node), wide(node) - 6) : "");

    const files = place(svg.append("g").selectAll("g").data(root.children).join("g"));
    files.append("rect").attr("class", "file").attr("width", wide).attr("height", high);
    const withShare = node => `${node.data.name}, ${spell("share", node.value)}`;
    files.append("title").text(withShare);
    const fits = node => withShare(node).length * CHARACTER < wide(node) - 6;
    label(files.filter(hasLabel), 13, node => fits(node) ? withShare(node) : node.data.name)
        .attr("class", "faint");

    const hottest = d3.max(root.leaves(), node => node.data.count ? 0 : node.value) || 1;
    const strength = d3.scaleSqrt().domain([0, hottest]).range([0.1, 0.75]);
    const tiles = place(svg.append("g").selectAll("a").data(root.leaves()).join("a"))
        .attr("href", node => linkToTile(node.data));
    tiles.append("title").text(
        node => `${node.data.count ? node.data.name : fullName(node.data.fn)}\n` +
                `${node.parent.data.name}, ${spell("share", node.value)}`);
    tiles.append("rect").attr("width", wide).attr("height", high)
        .style("fill", node => node.data.count ? "var(--rule)" : heatColour(strength(node.value)));
    /* Where the class does not fit, the function's own name says more. */
    label(tiles, 15, node => shorten(node.data.name, wide(node) - 6) === node.data.name
        ? node.data.name : node.data.name.replace(/^[^: ]+::/, ""));
    label(tiles.filter(node => shorten(node.data.name, wide(node) - 6)), 30,
          node => spell("share", node.value));
}

function treemap(table) {
    const root = window.d3 && heatTree(table);
    if (!root?.value)
        return [];
    return [element("h2", {}, "Block executions, by file and function"),
            chart("Treemap", TREEMAP.height, (svg, width) => drawTreemap(svg, width, root))];
}

function drawHeatMap(svg, width, { columns, rows }) {
    const longest = d3.max(rows, row => shortName(row.function).length);
    const names = Math.min(longest * CHARACTER + 16, HEAT_MAP.names, width / 3);
    const end = Math.min(width - 16, names + columns.length * HEAT_MAP.widestCell);
    const x = d3.scaleBand().domain(d3.range(columns.length)).range([names, end]);
    const rankName = ([first, last]) => first === last ? `rank ${first}` : `ranks ${first}-${last}`;
    const stride = Math.ceil(HEAT_MAP.tickGap / x.step());
    svg.append("g").attr("transform", `translate(0,${HEAT_MAP.axis - 1})`).call(
        d3.axisTop(x).tickValues(x.domain().filter(column => column % stride === 0))
          .tickFormat(column => stride === 1 ? rankName(columns[column]) : columns[column][0])
          .tickSizeOuter(0));

    const strength = d3.scaleSqrt().domain([0, d3.max(rows[0].work)]).range([0.03, 1]);
    const lines = svg.append("g").selectAll("g").data(rows).join("g")
        .attr("transform", (_, row) => `translate(0,${HEAT_MAP.axis + 1 + row * HEAT_MAP.row})`);
    const links = lines.append("a").attr("href", row => linkToFunction(row.function) ?? "#functions");
    links.append("title").text(row => fullName(row.function));
    links.append("text").attr("x", names - 8).attr("y", 14).attr("text-anchor", "end")
        .style("pointer-events", "auto").text(row => shorten(shortName(row.function), names - 8));
    lines.selectAll("rect").data(row => row.work.map(work => ({ row, work }))).join("rect")
        .attr("x", (_, column) => x(column)).attr("width", Math.max(x.bandwidth() - 1, 1))
        .attr("height", HEAT_MAP.row - 1).style("fill", cell => heatColour(strength(cell.work)))
        .append("title").text((cell, column) =>
            `${fullName(cell.row.function)}\n${rankName(columns[column])}: ${groupDigits(cell.work)}`);
}

function heatMap(map) {
    if (!window.d3 || !map?.rows.length)
        return [];
    const isGrouped = map.columns[0][0] !== map.columns[0][1];
    const most = groupDigits(d3.max(map.rows[0].work));
    return [element("h2", {}, "Work, by function and rank"),
            chart("Heat map", HEAT_MAP.axis + 1 + map.rows.length * HEAT_MAP.row,
                  (svg, width) => drawHeatMap(svg, width, map)),
            element("p", { className: "hint" }, `Colour runs from 0 to ${most}, by square root.` +
                    (isGrouped ? " Each cell has the most of several ranks." : ""))];
}
