import io
import tarfile

import numpy as np
import pytest
import torch
from sklearn.metrics import f1_score

from helpers import INPUTS, annotated, cast_of, read, write_csv, write_yaml
from storymind import StorymindError, analyze
from storymind.annotate.corenlp import load_corenlp
from storymind.annotate.syntax import Parse
from storymind.core.cache import StoryCache
from storymind.core.records import Story, Verdicts
from storymind.desires.evaluate import calibration_error, macro_f1
from storymind.desires.export import export_rows
from storymind.desires.find import find_desires
from storymind.desires.gold import cases_of, is_evidence
from storymind.desires.judge import judge
from storymind.desires.manifest import JudgeManifest
from storymind.desires.network import Judge
from storymind.desires.passage import passages_of
from storymind.desires.train import calibrated
from storymind.nn.runtime import Runtime
from storymind.nn.stored import SHIPPED
from storymind.paper.desires.features import describe
from storymind.paper.desires.lexicons import Lexicons, read_wordnet

PATTERNS = "resources/desires.yaml"
HEADER = ["Desire-Expression-Sentence", "Prior-Context", "Post-Context", "Fulfillment-Label", "Evidence"]
# In WordNet's format: two synsets, of which the first words are antonyms.
VERBS = "00000001 29 v 02 win 0 triumph 0 001 ! 00000002 v 0101 | a\n"
VERBS += "00000002 29 v 01 lose 0 001 ! 00000001 v 0101 | b\n"


def staged(story, patterns=PATTERNS):
    story = Story("story", story) if isinstance(story, str) else story
    annotation = annotated(story)
    cast = cast_of(story)
    return story, cast, next(find_desires([story], [annotation], [cast], patterns))


def found(text, patterns=PATTERNS):
    _, cast, desires = staged(text, patterns)
    return [(cast.characters[d.character_id - 1].name, d.pattern, d.wanted) for d in desires.found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tom wanted to buy a bike, but he had no money.", [("Tom", "want to", "to buy a bike")]),
        ("Sue wants a dog.", [("Sue", "want", "a dog")]),
        ("I hoped that she would call.", [("Narrator", "hope that", "she would call")]),
        ("Anne spoke of her wish to travel.", [("Anne", "wish to", "to travel")]),
        ("Mary was anxious to leave.", [("Mary", "anxious to", "to leave")]),
        ("I couldn't wait to swim.", [("Narrator", "could not wait to", "to swim")]),
        ("Tom wanted Sue to stay.", [("Tom", "want to", "Sue to stay")]),
        ("Tom longed for rain.", [("Tom", "long for", "rain")]),
        ("The cake that I had ordered was stale.", [("Narrator", "order", "The cake")]),
        (
            "Tom wanted to sing and Sue hoped to dance.",
            [("Tom", "want to", "to sing"), ("Sue", "hope to", "to dance")],
        ),
        (
            "I can't get out--I do wish I hadn't drunk so much!",
            [("Narrator", "wish that", "I hadn't drunk so much")],
        ),
        ("All I wanted was a long sleep.", [("Narrator", "want", "a long sleep")]),
        ("All I wanted to do was talk to Sue.", [("Narrator", "want to", "to talk to Sue")]),
        ("Tom was wanted for murder.", []),
        ("Tom ran in order to catch the bus.", []),
        ("Tom wished her good night.", []),
        ("Tom saw that the roof needed paint.", []),
        ("Tom was anxious about the long road.", []),
        ('"Who is there?" demanded Tom.', []),
    ],
)
def test_what_is_a_desire(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    ("text", "wanted", "marks", "outcome"),
    [
        ("Tom wanted to go.", "to go", "", "Tom did go"),
        ("Tom didn't want to go.", "not to go", "negated", "Tom did not go"),
        ("Tom decided not to go.", "not to go", "negated", "Tom did not go"),
        ("Tom had no wish to go.", "not to go", "negated", "Tom did not go"),
        ("If Tom wanted to go, he could.", "to go", "hypothetical", "Tom did go"),
        ("Tom would have wanted to go.", "to go", "hypothetical", "Tom did go"),
        ('"I want him to go," said Sue.', "him to go", "in_dialogue", "he did go"),
        ("I can't wait to go.", "to go", "", "I did go"),
    ],
)
def test_how_a_desire_is_marked(text, wanted, marks, outcome):
    [desire] = staged(text)[2].found
    assert (
        " ".join(mark for mark in ("negated", "hypothetical", "in_dialogue") if getattr(desire, mark))
        == marks
    )
    assert (desire.wanted, desire.outcome) == (wanted, f"In the end, {outcome}.")


def test_users_can_add_a_pattern(tmp_path):
    assert found("Tom hankered after a boat.") == []
    assert found(
        "Tom hankered after a boat.", str(write_yaml(tmp_path / "p.yaml", {"verbs": {"hanker": ["after"]}}))
    ) == [("Tom", "hanker after", "a boat")]


def test_the_export_has_five_sentences_on_each_side_and_reads_back(tmp_path):
    filler = [f"Day {number} passed." for number in range(14)]
    records = [
        [record]
        for record in staged(" ".join([*filler[:7], "I wanted to fly.", *filler[7:], "Tom hopes to win."]))
    ]
    assert len(list(export_rows(*records, first_person_past=False))) == 2
    [row] = export_rows(*records, first_person_past=True)
    assert list(row.values())[:3] == ["I [wanted to] fly.", " ".join(filler[2:7]), " ".join(filler[7:12])]
    [story] = read(write_csv(tmp_path / "export.csv", [row.keys(), row.values()]))
    assert story.text[story.desires[0].start : story.desires[0].end] == "I wanted to fly."


def test_each_desiredb_row_gives_one_desire_for_its_own_sentence(tmp_path):
    rows = [
        [
            "I decided to stay. We [wanted to] rest.",
            "I hoped to run. It was late.",
            "I needed to eat.",
            "Fulfilled",
            "",
        ],
        ["The bus was late.", "", "", "None", ""],
    ]
    first, second = map(staged, read(write_csv(tmp_path / "db.csv", [HEADER, *rows])))
    assert (first[0].story_id, first[0].desires[0].status, second[0].desires[0].status) == (
        "1",
        "fulfilled",
        "",
    )
    assert [(desire.sentence_number, desire.wanted) for desire in first[2].found] == [(3, "to rest")]
    assert [(desire.character_id, desire.pattern) for desire in second[2].found] == [(0, "")]
    with pytest.raises(StorymindError, match="row 2: unknown label 'Fulfiled'"):
        read(write_csv(tmp_path / "db.csv", [HEADER, [*rows[0][:3], "Fulfiled"]]))


def test_the_shipped_model_judges_plain_cases():
    texts = {
        story.story_id: story.text
        for story in read(*(INPUTS / name for name in ("windows.txt", "wrapped.txt", "survey.csv")))
    }
    texts["cup"] = "Leila hoped to win the cup. The hall was warm. But she lost in the final."
    desires = analyze(texts).desires.set_index("story_id")
    assert desires.status.to_dict() == {
        "windows": "fulfilled",
        "wrapped": "unfulfilled",
        "007": "fulfilled",
        "cup": "unfulfilled",
    }
    assert list(desires.character) == ["Zoë", "Mr. Abel Finch", "Narrator", "Leila"]
    cup = desires.loc["cup"]
    assert texts["cup"][cup.evidence_start : cup.evidence_end] == cup.evidence == "But she lost in the final."


def test_text_without_a_desire_loads_no_model(tmp_path):
    records = [[record] for record in staged("Tom ran home.")]
    assert list(judge(*records, tmp_path / "no model", Runtime.choose("cpu", "auto"), StoryCache())) == [
        Verdicts("story")
    ]


def test_a_long_passage_keeps_the_desire_and_what_follows_it(config):
    network = Judge(
        config.desires.encoder.model_copy(update={"max_tokens": 96}),
        Runtime.choose("cpu", "float32"),
        None,
        False,
    )
    wordy = "The old grey cat sat on the mat, " * 10
    [passage] = passages_of(*staged(f"{wordy}at home. {wordy}and Tom wanted to win. He won. {wordy}at last."))
    question = network.ask(passage)
    assert (len(question), question.numbers) == (96, [2, 3, 4])
    assert "Tom wanted to win. He won." in network.tokenizer.decode(question.ids)


def test_the_model_as_run_is_the_model_as_trained(config):
    trained, run = (
        Judge(config.desires.encoder, Runtime.choose("cpu", "float32"), SHIPPED / "desires", flag).eval()
        for flag in (True, False)
    )
    passages = [
        next(passages_of(*staged(text)))
        for text in ("Tom wanted to win. He won.", "I hoped to go, but I fell ill.")
    ]
    together = trained([trained.ask(passage) for passage in passages])[0]
    alone = torch.cat([run([run.ask(passage)])[0] for passage in passages])
    torch.testing.assert_close(alone, together, atol=1e-3, rtol=0)


def test_calibration_undoes_overconfidence(config):
    rng = np.random.default_rng(0)
    honest = rng.normal(0, 1.5, 3000)
    truth = rng.random(3000) < 1 / (1 + np.exp(-honest))
    logits = np.stack([3 * honest + 1, np.full(3000, -5.0)], axis=1)
    raw = JudgeManifest(encoder=config.desires.encoder)
    fitted = calibrated(raw, logits, np.where(truth, "fulfilled", "unfulfilled"))
    before, after = (
        np.array([model.verdict(a, b, 0).p_fulfilled for a, b in logits]) for model in (raw, fitted)
    )
    assert calibration_error(truth, after) < 3 < 10 < calibration_error(truth, before)
    assert macro_f1(truth, after >= 0.5) == pytest.approx(
        100 * f1_score(truth, after >= 0.5, average="macro")
    )
    assert fitted.verdict(2, 5, 0).status == "unknown"


@pytest.mark.parametrize(
    ("sentence", "marked", "expected"),
    [
        ("We came, and in the end we won it.", "in the end we won", True),
        ("I won.", "I won. I won.", True),
        ("I lost.", "I won.", False),
        ("I won.", "", False),
    ],
)
def test_evidence_overlap(sentence, marked, expected):
    assert is_evidence(sentence, marked) == expected


def test_the_2017_features(tmp_path, config):
    with tarfile.open(tmp_path / "wordnet.tar.gz", "w:gz") as archive:
        member = tarfile.TarInfo("dict/data.verb")
        member.size = len(VERBS)
        archive.addfile(member, io.BytesIO(VERBS.encode()))
    assert read_wordnet(tmp_path / "wordnet.tar.gz")[1] == {
        ("win", "verb"): {"lose"},
        ("lose", "verb"): {"win"},
    }
    (tmp_path / "connotation.csv").write_text("win_verb,positive\nlose_verb,negative\n")
    row = ["So I [wanted to] win.", "She triumphed.", "However, I lost.", "Unfulfilled", ""]
    story, cast, desires = staged(read(write_csv(tmp_path / "db.csv", [HEADER, row]))[0])
    [case] = cases_of([story], [cast], [desires])
    lexicons = Lexicons(
        tmp_path / "wordnet.tar.gz", tmp_path / "connotation.csv", config.baselines.markers, None
    )
    described = describe(case, Parse(annotated(story)), cast, lexicons)
    assert {(feature.offset, feature.name) for feature in described.features} == {
        (-1, "focal-synonym-mention"),
        (-1, "sentiment-agree"),
        (0, "desire-verb=want to"),
        (0, "first-person-subject"),
        (0, "so-present"),
        (1, "focal-antonym-mention"),
        (1, "desire-subject-mention"),
        (1, "connotation-disagree"),
        (1, "violating-expectation"),
        (1, "sentiment-disagree"),
    }


def test_corenlp_sentiment(config):
    assert list(
        map(
            load_corenlp(config.annotate).sentiment,
            ["It was a wonderful day.", "It was a terrible, dull mess."],
        )
    ) == [1, -1]
