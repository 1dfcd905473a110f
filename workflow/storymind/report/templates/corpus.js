const PATTERNS = ["", "/", ".", "x", "-", "\\", "|", "+"];
// The places in a tally, as report/overview.py counts it.
const STORIES = 0, NODES = 1, FIRST_STATUS = 2, FIRST_LABEL = 5;
const corpus = document.getElementById("corpus");

function drawShares(target, groups, rows, whole, unit) {
  const traces = groups.map(([name, tally], place) => ({
    type: "bar", orientation: "h", name: `${short(name)} (${number(tally[STORIES])})`, y: rows.map(([label]) => plain(label)),
    x: rows.map(([, at]) => (whole(tally) ? (100 * tally[at]) / whole(tally) : null)), customdata: rows.map(([, at]) => tally[at]),
    hovertemplate: "%{y}: %{x:.1f}% (%{customdata})", marker: { color: COLOURS[place % 8], pattern: { shape: PATTERNS[place % 8], size: 5 } },
  }));
  draw(target, traces, {
    height: 80 + 14 * groups.length + rows.length * (12 + 10 * groups.length), showlegend: groups.length > 1,
    xaxis: { title: { text: unit }, ticksuffix: "%" }, yaxis: { type: "category", autorange: "reversed", ticksuffix: " " },
  });
}

function showOverview(place) {
  const { groups } = DATA.groupings[place], statuses = Object.keys(VERDICTS).map((status, at) => [status, FIRST_STATUS + at]);
  const desires = (tally) => statuses.reduce((sum, [, at]) => sum + tally[at], 0);
  const panel = (title, rows, whole, unit) => el("div", {}, el("h3", {}, title), chart("", (target) => drawShares(target, groups, rows, whole, unit)));
  const panels = DATA.tasks.map((task) => panel(task.title, task.labels.map(([label, column]) => [label, FIRST_LABEL + column]), (tally) => tally[NODES], "of characters' appearances"));
  panels.splice(2, 0, panel("Desires", statuses, desires, "of desires that are not hypothetical"));
  document.getElementById("overview").replaceChildren(
    el("h2", {}, "Overview"), choice("compare", "Compare", DATA.groupings.map((grouping) => grouping.name), place, showOverview),
    groups.length > 1 ? note("In brackets, each group's number of stories. A difference may be chance, or a bias of the model.") : "",
    el("div", { className: "panels" }, panels));
}

function openStory(place, sentence) {
  const scroll = scrollY;
  const back = () => {
    document.getElementById("story").replaceChildren();
    corpus.hidden = false;
    scrollTo(0, scroll);
    onpopstate = null;
  };
  corpus.hidden = true;
  // So that the browser's own button goes back too. A notebook's frame has no history to use.
  const framed = self !== top;
  if (!framed) history.pushState(null, "");
  onpopstate = back;
  const reader = showStory(DATA.stories[place], framed ? back : () => history.back());
  if (sentence > 0) reader.open(sentence);
  else scrollTo(0, 0);
}

function showList() {
  const fold = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replace(/\s+/g, " ").replaceAll("’", "'");
  const texts = (story) => story.sentences?.map((sentence) => sentence[2]) ?? [];
  const results = el("div", { id: "results" });
  let index;

  function search(query) {
    const words = fold(query).split(" ").filter(Boolean);
    if (words.length) index ??= DATA.stories.map((story) => fold([story.id, ...story.columns.map(([, value]) => value), ...story.characters.map((one) => one.name), ...texts(story)].join(" ")));
    const found = range(DATA.stories.length).filter((place) => words.every((word) => index[place].includes(word)));
    results.replaceChildren(words.length ? note(`${number(found.length)} found`) : "", ...table(["Story", "Words", "Characters", ""], found, 10, (place) => {
      const story = DATA.stories[place], hit = words.length ? texts(story).findIndex((text) => fold(text).includes(words[0])) : 0;
      const cast = [...story.characters].sort((a, b) => b.mentions - a.mentions).slice(0, 4).map((one) => one.name).join(", ");
      return [story.link ? el("a", { href: story.link }, story.id) : action(story.id, () => openStory(place, hit)), number(story.words), cast,
        el("small", {}, (texts(story)[Math.max(hit, 0)] ?? story.columns.map(([, value]) => value).filter(Boolean).join(" · ")).slice(0, 120))];
    }));
  }
  const box = el("input", { id: "search", type: "search", placeholder: "Search by word, name or id", ariaLabel: "Search the stories", oninput: () => search(box.value) });
  document.getElementById("list").append(el("h2", {}, "Stories"), box, results);
  search("");
}

if (DATA.stories.length && DATA.groupings) {
  showList();
  showOverview(0);
} else if (DATA.stories.length) {
  showStory(DATA.stories[0]);
}
