"""The default encoder of states, and what the shipped model makes of prose."""

import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.special import expit

from helpers import (
    RELATIONS,
    RUNTIME,
    annotated,
    cast_of,
    graph_of,
    read,
    small_sample,
    write_csv,
    write_yaml,
)
from storymind import StorymindError, analyze
from storymind.characters.aliases import load_aliases
from storymind.config import Schedule
from storymind.core.cache import StoryCache
from storymind.core.labels import HEAD, PROPER, SPEECH
from storymind.core.records import Graph, Node, Sentence, Stretch
from storymind.graph.run import build_graphs
from storymind.nn.runtime import Runtime
from storymind.nn.stored import SHIPPED
from storymind.states.calibration import calibrate
from storymind.states.distil import teach
from storymind.states.embed import embed
from storymind.states.examples import Example
from storymind.states.lines import LONGEST_LINE, OWN_PIECES, text_of
from storymind.states.manifest import EncoderWeights
from storymind.states.tune import tune

SCENE = """Mrs. Quill stood at the gate of the mill, and her hands trembled with fright, for the river \
had risen. Her cousin Tobias, who had once been a clerk at the harbour, lived in the next parish.

"Get away from that wheel this instant, you wretched fool!" shouted the miller, in a fury.

Little Kit was not at all afraid. She laughed with delight, and climbed on."""
HEADER = "story_id sentence_number sentence character plutchik sentence_start sentence_end mention_start cues"
MARKED = [
    HEADER.split(),
    ["s", 1, "Ada shook as she read.", "Ada", "fear", 100, 122, 100, "fear:104-109"],
    ["s", 2, '"Go away!"', "Ada", "anger", 124, 134, "", ""],
]


@pytest.fixture(scope="module")
def encoder():
    return EncoderWeights.of(SHIPPED / "states").load(Runtime.choose("cpu", "float32"))


def test_each_feels_their_own_emotion_and_the_words_that_show_it_are_given():
    states = analyze(SCENE).states.set_index(["sentence_number", "character"])
    frightened, mentioned = states.loc[1, "Mrs. Quill"], states.loc[2].filter(like="Tobias", axis=0).iloc[0]
    assert frightened.plutchik == "fear"
    assert frightened.cues.startswith("fear:") and (
        "trembled" in frightened.cues or "fright" in frightened.cues
    )
    assert (mentioned.plutchik, mentioned.cues) == ("", "")
    assert states.loc[3, "Miller"].speaks and "anger" in states.loc[3, "Miller"].plutchik
    assert "fear" not in states.loc[4, "Kit"].plutchik
    assert states.loc[5, "Kit"].plutchik == "joy"


def test_people_in_general_are_mentioned_but_have_no_rows():
    result = analyze("Nora wished for a husband. She was kind to any beggar. A sailor knocked.")
    assert set(result.states.character) == {"Nora", "Sailor"}
    roles = result.characters.set_index("character").role
    assert (roles["Nora"], roles["Husband"]) == ("main", "")


def test_what_somebody_is_called_changes_nothing():
    text = "{0} waited by the door until {1} came. {1} had lost the money, and {0} could not forgive him."
    first, *others = (
        analyze(text.format(*names)).states.filter(like="p_").to_numpy()
        for names in (("Emily", "Tom"), ("Adaeze", "Hiroshi"), ("Fatima", "Joaquín"))
    )
    assert len(first) == 4
    assert all(np.array_equal(first, other) for other in others)


def test_a_corrected_cast_encodes_nothing_again(tmp_path):
    text = "Ned sold the farm. The captain wept. Edward Lorn walked away."
    aliases = load_aliases(str(write_yaml(tmp_path / "aliases.yaml", {"Edward Lorn": "Ned"}))).of("story")
    graphs = list(build_graphs([cast_of(text), cast_of(text, aliases)], [annotated(text)] * 2, RELATIONS))
    assert len(graphs[0].characters) == len(graphs[1].characters) + 1
    for graph in graphs:
        list(embed([graph], SHIPPED / "states", RUNTIME, StoryCache(tmp_path)))
    assert len(list(tmp_path.rglob("*.arrow"))) == 1


@pytest.mark.parametrize("seed", range(5))
def test_any_sentences_are_read_whole_and_alike_in_training_and_use(encoder, seed):
    rng, graph, start = random.Random(seed), Graph("s"), 0
    for number in range(1, rng.choice([2, 5, 70])):
        count = rng.choice([1, 3, 12] if number > 2 else [1, 130, 300])
        text = " ".join(rng.choices(["Al", "ran", "</s>", "_", "…", "xqzvkjwpqzx"], k=count))
        graph.sentences.append(Sentence(number, start, start + len(text), 1, number // 3, text))
        at = start + rng.randrange(len(text))
        graph.stretches += [Stretch(kind, at, at + 1) for kind in (HEAD, PROPER, SPEECH)]
        graph.nodes += [Node(number, 1, speaks=rng.random() < 0.5, heads=[at]), Node(number, 2)]
        start += len(text) + 1
    text = text_of(graph)
    assert all(len(line.words) <= LONGEST_LINE for line in text.lines)
    assert text.nodes.shape[1] == sum(OWN_PIECES + len(line.heads) for line in text.lines)
    np.testing.assert_allclose(text.nodes.sum(1), 1, atol=1e-5)
    [embedding] = embed([graph], SHIPPED / "states", encoder.runtime, StoryCache())
    assert embedding.vectors.shape == (len(graph.nodes), encoder.width)
    if len(graph.sentences) < 64:
        other = replace(graph, sentences=graph.sentences[:1], nodes=graph.nodes[:2])
        with torch.no_grad():
            np.testing.assert_allclose(encoder([other, graph])[2:], embedding.vectors, atol=2e-3)


def test_a_table_may_mark_mentions_cues_and_paragraphs(tmp_path):
    [story] = read(write_csv(tmp_path / "states.csv", MARKED))
    assert story.text == 'Ada shook as she read.\n\n"Go away!"'
    assert [(cue.emotion, story.text[cue.start : cue.end]) for cue in story.cues] == [("fear", "shook")]
    assert [(node.heads, node.speaks) for node in graph_of(story).nodes] == [([0, 13], False), ([], True)]
    assert story.columns == []


@pytest.mark.parametrize(("cue", "cause"), [("fear:4-9", "not in the sentence"), ("shook", "such as fear:")])
def test_a_cue_that_points_nowhere_is_refused(tmp_path, cue, cause):
    with pytest.raises(StorymindError, match=f"row 2.*{cause}"):
        read(write_csv(tmp_path / "states.csv", [MARKED[0], [*MARKED[1][:-1], cue]]))


def test_calibration_undoes_overconfidence():
    rng = np.random.default_rng(0)
    true = rng.normal(-1, 1.5, (5000, 1))
    gold, heads = rng.random(true.shape) < expit(true), torch.nn.Linear(1, 1)
    heads.load_state_dict({"weight": torch.tensor([[2.0]]), "bias": torch.tensor([1.0])})
    example = Example(Graph("s"), "validation", [], gold, np.ones_like(gold))
    calibrate(heads, 2 * true + 1, [example], {"mood": ["glad"]})
    assert (heads.weight.item(), heads.bias.item()) == pytest.approx((1, 0), abs=0.1)


def test_rehearsal_keeps_what_the_model_knew_beside_new_labels(tmp_path):
    """The new table says that nobody feels anything."""
    table = pd.read_csv(small_sample(tmp_path / "few.csv"), keep_default_na=False).assign(plutchik="none")
    table.to_csv(tmp_path / "few.csv", index=False)
    write_csv(tmp_path / "more.csv", [["text"], ["Kim won a prize. She was so happy."], ["Bob was scared."]])
    stories, graphs = (own := read(tmp_path / "few.csv")), list(map(graph_of, own))
    unlabelled, model = list(map(graph_of, read(tmp_path / "more.csv"))), SHIPPED / "states"
    taught = list(teach(unlabelled, model, RUNTIME, StoryCache()))
    schedule = Schedule(epochs=2, learning_rate=2e-3, batch_size=4, patience=2, seed=0)

    def drift(name, rehearsal):
        (tmp_path / name).mkdir()
        tune(stories, graphs, model, schedule, RUNTIME, tmp_path / "checkpoint", tmp_path / name, rehearsal)
        after = teach(unlabelled, tmp_path / name, RUNTIME, StoryCache())
        return sum(abs(expit(a.logits) - expit(b.logits)).sum() for a, b in zip(taught, after, strict=True))

    assert drift("with", (unlabelled, taught, 12)) < drift("without", None)
