const VERDICTS = { fulfilled: "✓ Fulfilled", unfulfilled: "✗ Unfulfilled", unknown: "? The text does not say" };

function desireCard(story, desire, open) {
  const link = (place) => action(`sentence ${story.text[place].number}`, () => open(place));
  const known = desire.evidence !== null;
  return el("div", { className: `desire ${desire.status}` },
    el("b", {}, desire.holders.map((one) => story.cast[one].name).join(" and ") || "Someone"), desire.holders.length > 1 ? " desire" : " desires", desire.wanted && `: ${desire.wanted}`,
    el("small", {}, " (", desire.hypothetical && "hypothetical; ", link(desire.sentence), ")"), el("br"),
    el("b", {}, VERDICTS[desire.status]), known && [" ", el("small", {}, desire.percent), ", by ", link(desire.evidence), " ", el("mark", {}, story.text[desire.evidence].text.slice(0, 240))]);
}

function withMentions(sentence) {
  const letters = [...sentence.text], parts = [sentence.speaker && el("b", { className: "speaker" }, `${sentence.speaker.name}: `)];
  let done = 0;
  // The shortest first, as in "her mother" the pronoun is a mention of its own.
  for (const mention of sentence.mentions) {
    if (mention.end <= done) continue;
    const start = Math.max(mention.start, done);
    const names = sentence.mentions.filter((other) => other.start === mention.start && other.end === mention.end).map((other) => other.who.name);
    parts.push(letters.slice(done, start).join(""), el("span", { className: "mention", title: names.join(", ") }, letters.slice(start, mention.end).join("")));
    done = mention.end;
  }
  return [...parts, letters.slice(done).join("")];
}

function stateRow(node) {
  const chips = (task) => task.labels.filter(([, column]) => node.has(column)).sort((a, b) => node.percent(b[1]) - node.percent(a[1]))
    .map(([label, column]) => [el("i", { title: task.title }, `${label} `, el("small", {}, node.percent(column))), " "]);
  return el("div", { className: "state" }, el("b", {}, node.who.name), DATA.tasks.map((task) => el("span", {}, chips(task))));
}

function textReader(story) {
  const element = el("div", { id: "text" }), graph = el("div", { className: "graph" });
  let rows = new Map();

  function showGraph(place) {
    graph.replaceChildren(el("b", {}, `The narrative graph from sentence ${story.text[place].number}`),
      note("A dot is a character in a sentence. NEXT joins neighbouring sentences, CNEXT a character's appearances, and the rest stand for words like “but”."),
      chart("graph", (target) => drawGraph(target, story, place, open)));
  }
  function row(place) {
    const sentence = story.text[place], words = withMentions(sentence);
    const isEvidence = story.desires.some((desire) => desire.evidence === place);
    return el("div", { className: "sentence" },
      el("p", {}, el("small", {}, sentence.number), " ", isEvidence ? [el("mark", {}, words), " ", el("small", { className: "tag" }, "evidence")] : words, " ",
        sentence.nodes.length > 0 && el("small", { className: "tag" }, action("graph", () => { rows.get(place).append(graph); showGraph(place); }))),
      sentence.nodes.map(stateRow), story.desires.filter((desire) => desire.sentence === place).map((desire) => desireCard(story, desire, open)));
  }
  function turnTo(number) {
    const page = story.pages[number];
    rows = new Map(range(page.end - page.start).map((offset) => [page.start + offset, row(page.start + offset)]));
    const next = number + 1 < story.pages.length && el("button", { onclick: () => { turnTo(number + 1); element.scrollIntoView(); } }, `Next: ${story.pages[number + 1].name}`);
    element.replaceChildren(
      story.pages.length > 1 ? choice("page", "Go to", story.pages.map((one) => one.name), number, turnTo) : "",
      el("div", { className: "state heading" }, el("span"), DATA.tasks.map((task) => el("span", {}, task.title))),
      ...rows.values(), next || "");
  }
  function open(place) {
    if (!rows.has(place)) turnTo(story.pages.findIndex((page) => place < page.end));
    element.querySelector(".current")?.classList.remove("current");
    rows.get(place).classList.add("current");
    rows.get(place).scrollIntoView({ block: "center" });
  }
  turnTo(0);
  if (story.text.length <= 10 && story.nodes.length) {
    element.append(graph);
    showGraph(0);
  }
  return { element, open };
}
