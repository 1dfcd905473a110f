// Okabe and Ito's colours. Series also differ in symbol or dash, so colour never stands alone.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8a8a8a"];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "x", "star", "cross", "triangle-down"];
const DASHES = ["solid", "dash", "dot", "dashdot"];

// Plotly reads markup in any text that it is given.
const plain = (text) => String(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function draw(target, traces, layout, onClick) {
  const fixed = (axis) => ({ automargin: true, fixedrange: true, ...axis });
  Plotly.newPlot(target, traces, {
    height: 280, margin: { l: 10, r: 10, t: 10, b: 10 }, font: { family: "system-ui, sans-serif", size: 13 },
    legend: { orientation: "h", y: 1, yanchor: "bottom" }, hovermode: "closest",
    ...layout, xaxis: fixed(layout.xaxis), yaxis: fixed(layout.yaxis),
  }, { responsive: true, displayModeBar: false });
  if (onClick) target.on("plotly_click", (event) => onClick(event.points[0]));
}
