/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The treemap and the heat map. They use only what D3 has had since version 5. */

const TREEMAP = { height: 400, mostTiles: 400, leastShare: 0.0002, fileLabel: 18 };
const HEAT_MAP = { row: 20, names: 260, axis: 22, widestCell: 90, tickGap: 56 };
const CHARACTER = 7.4; /* The pixels to allow for one in a label. */

function shorten(text, pixels) {
    const room = Math.floor(pixels / CHARACTER);
    if (text.length <= room)
        return text;
    return room < 7 ? "" : `${text.slice(0, room - 1)}\u2026`;
}

/* Drops the arguments and templates of a C++ name, of which a label could show only the start. */
function shortName(name) {
    let text = name.replaceAll("(anonymous namespace)::", "");
    if (text.includes("operator"))
        text = text.slice(text.lastIndexOf("operator"));
    else
        for (let longer; longer !== text;)
            [longer, text] = [text, text.replace(/<[^<>]*>|\([^()]*\)( const)?/g, "")];
    const parts = text.split("::");
    return parts.length > 1 ? parts.slice(-2).join("::").replace(/^\S+ /, "") : text || name;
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
    }).observe(holder);
    return holder;
}

/* Files with their hottest functions. What is too small to see is gathered in one tile. */
function heatTree(table) {
    const [share, place, name] = ["share", "file", "function"].map(key => columnOf(table, key));
    const files = new Map(), rest = { name: "", share: 0, count: 0 };
    table.rows.forEach((row, position) => {
        if (position >= TREEMAP.mostTiles || row[share] < TREEMAP.leastShare) {
            rest.share += Math.max(row[share], 0);
            rest.count += row[share] > 0;
            return;
        }
        const source = row[place] ? row[place][0] : -1;
        if (!files.has(source))
            files.set(source, { name: source < 0 ? "no source" : fileNameOf(source), children: [] });
        files.get(source).children.push({ name: row[name], share: row[share], place: row[place] });
    });
    const children = [...files.values()];
    rest.name = `${groupDigits(rest.count)} colder functions`;
    if (rest.count)
        children.push({ name: "the rest", children: [rest] });
    return d3.hierarchy({ children }).sum(node => node.share ?? 0).sort((a, b) => b.value - a.value);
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
    const fits = node => withShare(node).length * CHARACTER < wide(node) - 6;
    label(files.filter(hasLabel), 13, node => fits(node) ? withShare(node) : node.data.name)
        .attr("class", "faint");

    const hottest = d3.max(root.leaves(), node => node.data.count ? 0 : node.value) || 1;
    const strength = d3.scaleSqrt().domain([0, hottest]).range([0.1, 0.75]);
    const tiles = place(svg.append("g").selectAll("a").data(root.leaves()).join("a"))
        .attr("href", node => node.data.place ? linkTo(node.data.place) : "#functions");
    tiles.append("title").text(
        node => `${node.data.name}\n${node.parent.data.name}, ${spell("share", node.value)}`);
    tiles.append("rect").attr("width", wide).attr("height", high)
        .style("fill", node => node.data.count ? "var(--rule)" : heatColour(strength(node.value)));
    label(tiles, 15, node => shortName(node.data.name));
    label(tiles.filter(node => shorten(shortName(node.data.name), wide(node) - 6)), 30,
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
    const longest = d3.max(rows, row => shortName(row.name).length);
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
    const links = lines.append("a").attr("href", row => row.place ? linkTo(row.place) : "#functions");
    links.append("title").text(row => row.name);
    links.append("text").attr("x", names - 8).attr("y", 14).attr("text-anchor", "end")
        .style("pointer-events", "auto").text(row => shorten(shortName(row.name), names - 8));
    lines.selectAll("rect").data(row => row.work.map(work => ({ row, work }))).join("rect")
        .attr("x", (_, column) => x(column)).attr("width", Math.max(x.bandwidth() - 1, 1))
        .attr("height", HEAT_MAP.row - 1).style("fill", cell => heatColour(strength(cell.work)))
        .append("title").text((cell, column) =>
            `${cell.row.name}\n${rankName(columns[column])}: ${groupDigits(cell.work)}`);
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
