"""Who says what: in quotations, scripts, transcripts and letters."""

import pytest

from helpers import INPUTS, cast_of, laid_out, read, write_csv
from storymind import StorymindError, analyze
from storymind.annotate.quotations import quoted_spans

ASKED, ANSWERED = "I wonder how you felt.", "I was sad. My dog had died."
TALK = [("Ann Lee", ASKED), ("Bob", ANSWERED), ("Ann Lee", "I see."), ("Bob", "I cried.")]


def speeches(story):
    cast, text = cast_of(story), laid_out(story).text
    names = {0: ""} | {one.character_id: one.name for one in cast.characters}
    return [(names[one.speaker_id], " ".join(text[one.start : one.end].split())) for one in cast.quotations]


def first_persons(story):
    cast, text = cast_of(story), laid_out(story).text
    return [
        cast.characters[one.character_id - 1].name
        for one in cast.mentions
        if text[one.start : one.end] == "I"
    ]


@pytest.mark.parametrize(
    ("paragraph", "expected"),
    [
        ('"Go," he said. “Now!”', ["Go,", "Now!"]),
        ('«Go», he said, and measured 5" of rope.', ["Go"]),
        (
            "'I don't want the boys' oars,' said Al. ''Tis near 'em.'",
            ["I don't want the boys' oars,", "'Tis near 'em."],
        ),
        ("‘Say “yes” to it,’ said the Harkers’ son.", ["Say “yes” to it,"]),
        ("In the '60s the boys' dog bit 'em.", []),
        ('"It runs on to the next paragraph.', ["It runs on to the next paragraph."]),
    ],
)
def test_quotation_marks(paragraph, expected):
    assert [paragraph[start + 1 : end] for start, end in quoted_spans(paragraph)] == expected


@pytest.mark.parametrize(
    ("name", "speakers"),
    [
        ("single-quotes", "Maud Maud Edwin Maud Edwin Edwin Maud"),
        ("dash-dialogue", "Nuala Fintan Fintan Nuala Fintan Nuala Fintan"),
        ("multi-paragraph-quote", "Orla Orla Orla Orla Tobias Tobias"),
        ("no-blank-lines", "Imogen Rufus Imogen Rufus Imogen"),
        ("play", "Perpetua Gideon Perpetua Gideon Oakshott Perpetua Gideon"),
        ("screenplay", "Rosalind Declan Rosalind Declan"),
        ("transcript-otter", "Priya Walter Priya Walter"),
    ],
)
def test_who_speaks(name, speakers):
    found = [speaker for speaker, _ in speeches(read(INPUTS / f"{name}.txt")[0])]
    assert [(wanted, wanted in speaker) for wanted, speaker in zip(speakers.split(), found, strict=True)] == [
        (wanted, True) for wanted in speakers.split()
    ]


def cues(form, header=""):
    return header + "".join(
        form.format(number=n, time=f"00:00:0{n}", end=f"00:00:0{n + 1}", who=who, words=words)
        for n, (who, words) in enumerate(TALK, 1)
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("colon.txt", cues("{who}: {words}\n", "Date: 3 May\nPlace: Leeds\n\n")),
        ("stamped.txt", cues("[{time}] {who}: {words}\n\n")),
        ("rev.txt", cues("{who} ({time}):\n{words}\n\n")),
        ("otter.txt", cues("{who}  0:0{number}\n{words}\n\n")),
        ("teams.txt", cues("{time}.0 --> {end}.0\n{who}\n{words}\n\n")),
        ("bold.md", cues("**{who}:** {words}\n\n")),
        ("bracket.txt", cues("[{who}] {words}\n")),
        ("teams.vtt", cues("a/{number}\n{time}.000 --> {end}.000\n<v {who}>{words}</v>\n\n", "WEBVTT\n\n")),
        ("zoom.vtt", cues("{number}\n{time}.000 --> {end}.000\n{who}: {words}\n\n", "\ufeffWEBVTT\n\n")),
        ("whisper.srt", cues("{number}\r\n{time},000 --> {end},000\r\n[{who}]: {words}\r\n\r\n")),
        ("turns.csv", cues("{time},{who},{words}\n", "Time,Speaker,Utterance\n")),
    ],
)
def test_every_form_of_transcript_gives_the_same_turns(tmp_path, name, content):
    (tmp_path / name).write_text(content, newline="")
    [story] = read(tmp_path / name)
    assert (speeches(story), first_persons(story)) == (TALK, [who for who, _ in TALK])
    assert len(cast_of(story).sentences) == 5


@pytest.mark.parametrize(("asks", "answers"), [("Q.", "A."), ("[id1]", "[id2]"), ("I:", "R:")])
def test_questions_and_answers(asks, answers):
    first, second = first_persons(f"{asks} {ASKED}\n{answers} {ANSWERED}")
    assert first != second


def test_an_interviewer_gets_none_of_the_answers_feelings():
    tables = analyze(INPUTS / "transcript-labels.txt")
    assert dict(zip(tables.narrators.character, tables.narrators.n_sentences, strict=True)).keys() == {
        "Interviewer",
        "Marisol",
    }
    angry = tables.states[tables.states.sentence.str.contains("so angry")].set_index("character")
    assert (angry.speaks.to_dict(), "anger" in angry.plutchik["Marisol"]) == (
        {"Marisol": True, "Marisol's father": False},
        True,
    )
    assert tables.quotations.loc[1, ["character", "addressee", "confidence"]].tolist() == [
        "Marisol",
        "Interviewer",
        1,
    ]


def test_speech_within_a_turn_has_its_own_speaker():
    text = f'Ann: {ASKED}\nBob: My father said, "I will not pay." I left.\nAnn: I see.'
    assert first_persons(text) == ["Ann", "Bob's father", "Bob", "Ann"]


def test_a_long_stage_direction_is_narration():
    text = "ACT I\n\nANN. I go. [She picks up the lamp and walks to the door.] I stay.\n\nBOB. I wait."
    assert speeches(text) == [("Ann", "I go."), ("Ann", "I stay."), ("Bob", "I wait.")]
    assert len(cast_of(text).sentences) == 4


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        (read(INPUTS / "letters.txt")[0], ["Hester Quill"] * 2 + ["Ambrose Dane"] * 5 + ["Hester Quill"] * 2),
        (
            "I opened it.\n\nDear Tom,\n\nI am well.\n\nYours ever,\nKate\n\nI wept.",
            ["Narrator", "Kate", "Narrator"],
        ),
        ("TOM LEE'S JOURNAL\n\nI sat down.\n\nKate Bell's Diary\n\nI stood up.", ["Tom Lee", "Kate Bell"]),
        ("Welcome to London\n\nI sat down.", ["Narrator"]),
    ],
)
def test_a_letters_or_a_diarys_writer(story, expected):
    assert first_persons(story) == expected


def test_subtitles_with_no_speaker_join_their_cues_and_damaged_ones_are_refused(tmp_path):
    cue = "{0}\n00:00:0{0},000 --> 00:00:0{0},900\n{1}\n\n"
    (tmp_path / "a.srt").write_text(cue.format(1, "I wanted to") + cue.format(2, "go home."))
    assert read(tmp_path / "a.srt")[0].text == "I wanted to go home."
    (tmp_path / "b.srt").write_text(cue.format(1, "I ran.") + "2\n00:00:0 -> 00\nI sat.\n")
    (tmp_path / "c.vtt").write_text("I ran.")
    for name, cause in (("b.srt", "damaged cue"), ("c.vtt", "not a readable .vtt")):
        with pytest.raises(StorymindError, match=cause):
            read(tmp_path / name)


@pytest.mark.parametrize("name", ["a.txt", "a.srt"])
def test_a_space_that_does_not_break_changes_no_speaker(tmp_path, name):
    lines = ["Ann Lee: Why?", "Bo Diaz: I ran.", "Bo\xa0Diaz:\xa0I sat.", "Ann\xa0Lee: Oh."]
    cue = "{0}\n00:00:0{0},000 --> 00:00:0{0},900\n" * name.endswith("srt") + "{1}\n\n"
    (tmp_path / name).write_text("".join(cue.format(*line) for line in enumerate(lines, 1)))
    assert {turn.speaker for turn in laid_out(read(tmp_path / name)[0]).turns} == {"Ann Lee", "Bo Diaz"}


def test_a_table_of_turns_gives_a_story_for_each_interview_and_a_survey_stays_one(tmp_path):
    rows = [[interview, "north", *turn] for interview in "xy" for turn in TALK]
    stories = read(write_csv(tmp_path / "a.csv", [["interview", "site", "speaker", "text"], *rows]))
    assert [(story.story_id, story.columns[0].value, speeches(story)) for story in stories] == [
        (name, "north", TALK) for name in "xy"
    ]
    rows = [["participant_id", "speaker", "text"], *([n, *turn] for n, turn in enumerate(TALK))]
    assert len(read(write_csv(tmp_path / "b.csv", rows))) == 4
