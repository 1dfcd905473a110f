const mean = (values) => (values.length ? values.reduce((a, b) => a + b) / values.length : null);
const within = (character, step) => character.nodes.filter((node) => node.sentence >= step.start && node.sentence < step.end);
const strongest = (nodes, strength) => nodes.reduce((best, node) => (strength(node) > strength(best) ? node : best));
const short = (name) => plain(name.length > 18 ? `${name.slice(0, 17)}…` : name);
const SHADES = [[0, "#f4f8fb"], [1, "#08407a"]];

const valence = (() => {
  const columns = new Map(DATA.tasks.find((task) => task.title === "Emotions")?.labels);
  const sides = [["joy", "trust"], ["fear", "sadness", "disgust", "anger"]];
  if (!sides.flat().every((label) => columns.has(label))) return null;
  const side = (node, labels) => mean(labels.map((label) => node.percent(columns.get(label))));
  return (node) => side(node, sides[0]) - side(node, sides[1]);
})();

const timeAxis = (story) => ({ title: { text: story.unit }, dtick: Math.ceil(story.steps.length / 12), tick0: 1, range: [0.5, story.steps.length + 0.5], showgrid: false });

function drawArcs(target, story, open) {
  const leads = story.ranked.slice(0, 8);
  const traces = leads.map((character, place) => ({
    x: story.steps.map((_, step) => step + 1), y: story.steps.map((step) => mean(within(character, step).map(valence))),
    text: story.steps.map((step) => plain(step.name)), hovertemplate: "%{text}<br>%{y:.0f}", name: short(character.name),
    mode: "lines+markers", connectgaps: story.unit === "Sentence", visible: place < 3 || "legendonly",
    line: { color: COLOURS[place], dash: DASHES[place % 4], width: 2 }, marker: { symbol: SYMBOLS[place], size: story.steps.length > 30 ? 6 : 9 },
  }));
  draw(target, traces, { height: 340, showlegend: true, xaxis: timeAxis(story), yaxis: { title: { text: "← unhappy · happy →" } } }, (point) => {
    const node = strongest(within(leads[point.curveNumber], story.steps[point.x - 1]), (one) => Math.sign(point.y) * valence(one));
    open(node.sentence);
  });
}

function drawStates(target, story, character, task, open) {
  const overall = ([, column]) => mean(character.nodes.map((node) => node.percent(column)));
  const labels = task.labels.length > 8 ? [...task.labels].sort((a, b) => overall(b) - overall(a)).slice(0, 8) : task.labels;
  const nodes = story.steps.map((step) => within(character, step));
  draw(target, [{
    type: "heatmap", x: story.steps.map((_, step) => step + 1), y: labels.map(([label]) => plain(label)), zmin: 0, xgap: 1, ygap: 1,
    z: labels.map(([, column]) => nodes.map((some) => mean(some.map((node) => node.percent(column))))),
    text: labels.map(() => story.steps.map((step) => plain(step.name))), hovertemplate: "%{text}<br>%{y}: %{z:.0f}%<extra></extra>", hoverongaps: false,
    colorscale: SHADES, colorbar: { thickness: 8, ticksuffix: "%", outlinewidth: 0 },
  }], { height: 70 + 24 * labels.length, xaxis: timeAxis(story), yaxis: { type: "category", autorange: "reversed", showgrid: false, ticks: "" } }, (point) => {
    const [row, step] = point.pointNumber;
    if (nodes[step].length) open(strongest(nodes[step], (node) => node.percent(labels[row][1])).sentence);
  });
}

function drawTogether(target, story, open) {
  const leads = story.ranked.slice(0, innerWidth < 600 ? 8 : 12), places = range(leads.length);
  const shared = leads.map((a) => leads.map((b) => (a === b ? [] : a.nodes.filter((node) => story.text[node.sentence].nodes.some((other) => other.who === b)))));
  const axis = { tickvals: places, ticktext: leads.map((one) => short(one.name)), showgrid: false, zeroline: false, ticks: "" };
  draw(target, [{
    type: "heatmap", z: shared.map((row) => row.map((nodes) => Math.sqrt(nodes.length))), text: shared.map((row) => row.map((nodes) => nodes.length || "")),
    texttemplate: "%{text}", hoverinfo: "none", colorscale: SHADES, showscale: false, zmin: 0, xgap: 1, ygap: 1,
  }], { height: 110 + 30 * leads.length, xaxis: axis, yaxis: { ...axis, autorange: "reversed" } }, (point) => {
    const [first] = shared[point.y][point.x];
    if (first) open(first.sentence);
  });
}

function drawGraph(target, story, start, open) {
  const sentences = story.text.slice(start, start + (innerWidth < 600 ? 4 : 6)), nodes = sentences.flatMap((sentence) => sentence.nodes);
  const people = [...new Set(nodes.map((node) => node.who))], inside = new Set(nodes);
  const x = (node) => story.text[node.sentence].number, y = (node) => people.indexOf(node.who);
  const edges = DATA.relations.map(() => []);
  for (let at = 0; at < story.edges.length; at += 3) {
    const ends = [story.nodes[story.edges[at]], story.nodes[story.edges[at] + story.edges[at + 1]]];
    if (ends.every((node) => inside.has(node))) edges[story.edges[at + 2]].push(ends);
  }
  // Each relation bows by its own amount, so that edges between the same two nodes stay apart.
  const lines = edges.map((pairs, place) => ({
    x: pairs.flatMap(([a, b]) => [x(a), (x(a) + x(b)) / 2, x(b), null]), y: pairs.flatMap(([a, b]) => [y(a), (y(a) + y(b)) / 2 + [0, 0.16, -0.16][Math.min(place, 2)], y(b), null]),
    name: plain(DATA.relations[place]), mode: place > 1 ? "lines+text" : "lines", hoverinfo: "skip", textposition: "top center", textfont: { size: 10 },
    text: pairs.flatMap((_, index) => ["", index && x(pairs[index][1]) === x(pairs[index - 1][1]) ? "" : plain(DATA.relations[place]), "", ""]),
    line: { shape: "spline", color: place ? COLOURS[(place - 1) % 8] : "#b5bcc2", width: place === 1 ? 3 : 1.5, dash: place > 1 ? "dash" : "solid" },
  })).filter((line) => line.x.length);
  const dots = { x: nodes.map(x), y: nodes.map(y), mode: "markers", marker: { size: 15, color: "#1d2125" }, hoverinfo: "none", showlegend: false };
  draw(target, [...lines, dots], {
    height: 130 + 55 * people.length, showlegend: true, xaxis: { title: { text: "Sentence" }, dtick: 1, zeroline: false },
    yaxis: { tickvals: range(people.length), ticktext: people.map((one) => short(one.name)), range: [people.length - 0.5, -0.5], zeroline: false, showgrid: false },
  }, (point) => open(nodes[point.pointNumber].sentence));
}
