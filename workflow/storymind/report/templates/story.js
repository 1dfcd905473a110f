const CHOSEN = 128;
const PAGE_SENTENCES = 400, SINGLE_SENTENCES = 40, EVEN_PARTS = 20;

const tuples = (flat, size) => range(flat.length / size).map((place) => flat.slice(size * place, size * (place + 1)));

function unpack(stored) {
  const story = { ...stored, text: stored.sentences.map(([number, chapter, text]) => ({ number, chapter, text, nodes: [], mentions: [] })) };
  const bytes = atob(stored.states);
  story.cast = stored.characters.map((character, place) => ({ ...character, place, nodes: [] }));
  story.nodes = tuples(stored.nodes, 2).map(([sentence, character], place) => {
    const byte = (column) => bytes.charCodeAt(place * DATA.width + column);
    const node = { place, sentence, who: story.cast[character], percent: (column) => byte(column) % CHOSEN, has: (column) => byte(column) >= CHOSEN };
    node.who.nodes.push(node);
    story.text[sentence].nodes.push(node);
    return node;
  });
  for (const [sentence, start, length, character] of tuples(stored.mentions, 4)) story.text[sentence].mentions.push({ start, end: start + length, who: story.cast[character] });
  for (const [sentence, character] of tuples(stored.speakers, 2)) story.text[sentence].speaker = story.cast[character];
  story.ranked = story.cast.filter((one) => one.nodes.length).sort((a, b) => b.mentions - a.mentions || b.nodes.length - a.nodes.length);

  const runs = (key, name) => {
    const found = [];
    story.text.forEach((sentence, place) => {
      if (!place || key(sentence, place) !== key(story.text[place - 1], place - 1)) found.push({ start: place });
      found.at(-1).end = place + 1;
    });
    return found.map((run) => ({ ...run, name: name(story.text[run.start], story.text[run.end - 1]) }));
  };
  const span = (first, last) => (first === last ? `Sentence ${first.number}` : `Sentences ${first.number} to ${last.number}`);
  const chapters = runs((sentence) => sentence.chapter, (first) => stored.headings[first.chapter] || `Part ${first.chapter}`);
  const count = story.text.length;
  story.unit = count <= SINGLE_SENTENCES ? "Sentence" : chapters.length > 2 ? "Chapter" : "Part";
  story.steps = story.unit === "Chapter" ? chapters : runs((_, place) => (story.unit === "Part" ? Math.floor((EVEN_PARTS * place) / count) : place), span);
  story.pages = chapters.flatMap((chapter) => {
    const parts = Math.ceil((chapter.end - chapter.start) / PAGE_SENTENCES);
    return range(parts).map((part) => ({
      start: chapter.start + part * PAGE_SENTENCES,
      end: Math.min(chapter.start + (part + 1) * PAGE_SENTENCES, chapter.end),
      name: parts > 1 ? `${chapter.name} (${part + 1} of ${parts})` : chapter.name,
    }));
  });
  return story;
}

function commonest(character, task) {
  const counts = task.labels.map(([label, column]) => [label, character.nodes.filter((node) => node.has(column)).length]);
  return counts.filter(([, count]) => count).sort((a, b) => b[1] - a[1]).slice(0, 2).map(([label]) => label).join(", ");
}

function showStory(stored, back) {
  const story = unpack(stored), reader = textReader(story);
  const portrait = el("div"), desires = el("div", { id: "desires" });

  function select(character) {
    portrait.replaceChildren(
      choice("character", "Character", story.ranked.map((one) => one.name), story.ranked.indexOf(character), (place) => select(story.ranked[place])),
      ...DATA.tasks.flatMap((task, place) => [el("h3", {}, `${task.title} of ${character.name}`), chart(`states-${place}`, (target) => drawStates(target, story, character, task, reader.open))]),
    );
  }
  function listDesires(holder) {
    const holders = story.ranked.filter((one) => story.desires.some((desire) => desire.holders.includes(one.place)));
    const shown = story.desires.filter((desire) => !holder || desire.holders.includes(holder.place)), list = el("div");
    const whose = choice("holder", "Whose", ["Everyone's", ...holders.map((one) => one.name)], holders.indexOf(holder) + 1, (place) => listDesires(holders[place - 1]));
    desires.replaceChildren(holders.length > 1 ? whose : "", list, inParts(list, shown, 8, (desire) => desireCard(story, desire, reader.open)));
  }

  const cast = table(["Character", "Role", "Pronouns", "Mentions", ...DATA.tasks.map((task) => task.title), "Also called"], story.ranked, 15, (one) => [
    [action(one.name, () => { select(one); portrait.scrollIntoView(); }), one.narrator && one.name !== "Narrator" && " (narrator)"],
    one.role, one.pronouns, number(one.mentions), ...DATA.tasks.map((task) => commonest(one, task)), el("small", {}, one.aliases.slice(0, 3).join(", ")),
  ]);
  const hasPeople = story.nodes.length > 0;
  const sections = [
    ["Cast", hasPeople && cast],
    ["Emotional arcs", hasPeople && valence && [note("Joy and trust less fear, sadness, disgust and anger. Choose a point to read the text there."), chart("arcs", (target) => drawArcs(target, story, reader.open))]],
    ["States over time", hasPeople && [note("The darker, the more probable. Choose a cell to read the sentence that shows it best."), portrait]],
    ["Desires", story.desires.length && desires],
    ["Who appears with whom", story.text.some((sentence) => sentence.nodes.length > 1) && [note("Sentences that two characters share. Choose a cell to read the first."), chart("together", (target) => drawTogether(target, story, reader.open))]],
    ["Text", reader.element],
    ["Left out", story.omitted.length && el("details", { id: "omitted" }, el("summary", {}, `${number(story.omitted.length)} pieces were taken for no part of the story`), table(["Kind", "Text"], story.omitted, 25, (row) => row))],
  ].filter(([, content]) => content).map(([title, content]) => [title, el("section", {}, el("h3", { className: "part" }, title), content)]);
  // A story that fits on a screen is read first.
  if (story.text.length <= 10) sections.unshift(...sections.splice(sections.findIndex(([title]) => title === "Text"), 1));

  document.getElementById("story").replaceChildren(
    back ? action("← All stories", back) : "",
    DATA.index ? "" : el("h2", {}, story.id),
    note([`${number(story.words)} words`, `${number(story.text.length)} sentences`, ...story.columns.filter(([, value]) => value).map((pair) => pair.join(": "))].join(" · ")),
    el("nav", {}, sections.map(([title, section]) => action(title, () => section.scrollIntoView()))),
    ...sections.map(([, section]) => section),
  );
  if (hasPeople) select(story.ranked[0]);
  listDesires();
  return reader;
}
