const DATA = JSON.parse(document.getElementById("data").textContent);
const number = (value) => value.toLocaleString("en");
const range = (count) => [...Array(count).keys()];

// Strings only ever become text nodes, so a story's words cannot become markup.
function el(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat(3).filter((child) => child || child === 0));
  return element;
}

const note = (...text) => el("p", { className: "note" }, ...text);
const action = (text, onclick) => el("button", { className: "link", onclick }, text);

function choice(id, title, names, selected, onChange) {
  const options = names.map((name, place) => el("option", { value: place, selected: place === selected }, name));
  return el("label", {}, title, " ", el("select", { id, onchange: (event) => onChange(+event.target.value) }, options));
}

// A long list is laid out a part at a time.
function inParts(container, items, size, show) {
  let shown = 0;
  const more = el("button", { onclick: add });
  function add() {
    container.append(...items.slice(shown, (shown += size)).map(show));
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    more.hidden = shown >= items.length;
  }
  add();
  return more;
}

function table(headings, rows, size, cells) {
  const body = el("tbody");
  const more = inParts(body, rows, size, (row) => el("tr", {}, cells(row).map((cell) => el("td", {}, cell))));
  const head = el("thead", {}, el("tr", {}, headings.map((heading) => el("th", {}, heading))));
  return [el("div", { className: "wide" }, el("table", {}, head, body)), more];
}

// A chart is drawn when it comes near the screen, so that the page opens at once.
function chart(id, drawInto) {
  const target = el("div", { id, className: "chart" });
  const watcher = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    watcher.disconnect();
    drawInto(target);
  }, { rootMargin: "100% 0px" });
  watcher.observe(target);
  return target;
}
