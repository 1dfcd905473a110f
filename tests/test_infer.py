import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from helpers import LABELS, RELATIONS
from storymind import StorymindError
from storymind.config import load_config
from storymind.core.labels import of_task, qualified
from storymind.core.records import Coupling, Graph, Node, Scores
from storymind.resolved import Resolved
from storymind.states.infer.grounding import Couplings, Grounder
from storymind.states.infer.program import Infeasible, Program
from storymind.states.infer.run import check_rules, infer
from storymind.states.infer.search import solve
from storymind.states.infer.solvers import solve_exactly
from storymind.states.manifest import Architecture, Manifest, Potentials, Transition

NAMES = qualified(LABELS)
NEEDS = {
    "spiritual growth": {"curiosity", "serenity", "idealism", "independence"},
    "esteem": {"competition", "honor", "approval", "power", "status"},
    "love": {"romance", "belonging", "family", "contact"},
    "stability": {"health", "savings", "order", "safety"},
    "physiological": {"food", "rest"},
}
TRANSITIONS = [Transition(earlier=name, later=name, weight=1.5) for name in NAMES] + [
    Transition(earlier="plutchik:joy", later="plutchik:anger", weight=-1.0)
]


def grounded(nodes, margins, probabilities):
    couplings = Couplings.of([(NAMES.index(t.earlier), NAMES.index(t.later), t.weight) for t in TRANSITIONS])
    return Grounder([]).ground(nodes, margins, probabilities, couplings.along(nodes, len(NAMES)))


def program_of(gains, clauses):
    literals = [(place, v, sign) for place, (_, signs) in enumerate(clauses) for v, sign in signs.items()]
    clause, variable, positive = np.array(literals, dtype=int).reshape(-1, 3).T
    return Program(
        np.array(gains, float), np.array([w for w, _ in clauses], float), clause, variable, positive > 0
    )


@st.composite
def problems(draw):
    # Whole numbers, so that ties are common.
    gains = draw(st.lists(st.integers(-3, 3), min_size=2, max_size=8))
    signs = st.dictionaries(st.integers(0, len(gains) - 1), st.booleans(), min_size=1, max_size=3)
    return gains, draw(
        st.lists(st.tuples(st.sampled_from([1, 2, 3, math.inf]), signs), min_size=1, max_size=14)
    )


def plain_objective(gains, clauses, values):
    broken = [weight for weight, signs in clauses if not any(values[v] == sign for v, sign in signs.items())]
    return sum(gain * value for gain, value in zip(gains, values, strict=True)) - sum(broken)


@given(problems())
def test_both_solvers_find_the_brute_force_optimum_and_break_ties_alike(problem):
    program = program_of(*problem)
    best = max(
        plain_objective(*problem, values) for values in itertools.product((0, 1), repeat=len(problem[0]))
    )
    for method, solver in itertools.product((solve, solve_exactly), ("gurobi", "highs")):
        if best == -math.inf:
            with pytest.raises(Infeasible):
                method(program, solver, 30)
        else:
            assert plain_objective(*problem, method(program, solver, 30)[0].tolist()) == best
    if best > -math.inf:
        assert solve(program, "gurobi", 30)[0].tolist() == solve(program, "highs", 30)[0].tolist()
        assert plain_objective(*problem, solve(program, "highs", 30, piece_size=4)[0].tolist()) > -math.inf


def test_the_program_scores_transitions_by_their_formula():
    rng = np.random.default_rng(0)
    margins, p = rng.normal(size=(3, len(NAMES))), rng.random((3, len(NAMES)))
    program = grounded([Node(1, 1), Node(2, 2), Node(3, 1)], margins, p)
    offsets = []
    for x in rng.integers(2, size=(20, 3, len(NAMES))):
        moves = sum(
            t.weight * (x - p)[0, NAMES.index(t.earlier)] * (x - p)[2, NAMES.index(t.later)]
            for t in TRANSITIONS
        )
        offsets.append(program.objective(x.ravel()) - (margins * x).sum() - moves)
    assert np.ptp(offsets) < 1e-9


def labelled(logits, transitions=TRANSITIONS, characters=1, **settings):
    config = load_config({"infer": {"transition_weight": 1.0} | settings})
    architecture = Architecture(
        encoder=config.encoder, network=Resolved(config).network_in_use, labels=LABELS, relations=RELATIONS
    )
    model = Manifest(
        architecture=architecture, thresholds=dict.fromkeys(LABELS, 0.5), transitions=transitions
    )
    nodes = [Node(place // characters + 1, place % characters + 1) for place in range(len(logits))]
    return next(infer([Graph("s", nodes=nodes)], [Scores("s", logits)], model, config.infer))


def logits_of(*nodes):
    return np.array([[node.get(name, -9.0) for name in NAMES] for node in nodes])


def assert_obeys(labels, enabled):
    needs, motives, emotions = (set(of_task(labels, task)) for task in LABELS)
    assert all(need in needs for need, aligned in NEEDS.items() if motives & aligned)
    if "need_excludes_other_motives" in enabled:
        assert all(motives <= NEEDS[need] for need in needs)
    if "positive_excludes_others" in enabled and emotions & {"joy", "trust"}:
        assert emotions <= {"joy", "trust"}
    if "positive_excludes_negative" in enabled and emotions & {"joy", "trust"}:
        assert not emotions & {"fear", "sadness", "disgust", "anger"}


OPTIONAL = ["need_excludes_other_motives", "positive_excludes_others", "positive_excludes_negative"]


@given(st.integers(0, 10**6), st.integers(1, 5), st.lists(st.sampled_from(OPTIONAL), unique=True))
def test_no_output_breaks_a_hard_rule_and_the_solvers_agree(seed, nodes, enabled):
    logits = np.random.default_rng(seed).normal(-1, 2, (nodes, len(NAMES)))
    gurobi, highs = (
        labelled(logits, characters=2, solver=solver, enable=enabled) for solver in ("gurobi", "highs")
    )
    assert gurobi == highs
    for state in gurobi.states:
        assert_obeys(state.after, enabled)


def test_a_heroine_of_hundreds_of_nodes_fits_the_size_limited_licence():
    logits = np.random.default_rng(0).normal(-0.2, 0.5, (300, len(NAMES)))
    labelling = labelled(logits, solver="gurobi")
    assert labelling.optimal
    assert labelling == labelled(logits, solver="highs")
    for state in labelling.states:
        assert_obeys(state.after, [])


def test_windows_come_close_to_the_exact_optimum():
    logits = np.random.default_rng(0).normal(-0.2, 0.5, (80, len(NAMES)))
    program = grounded([Node(n, 1) for n in range(80)], logits, expit(logits))
    exact = program.objective(
        solve_exactly(program, "auto", 30)[0]
    )  # past the licence, so `auto` turns to HiGHS
    assert exact - 0.1 <= program.objective(solve(program, "auto", 30, piece_size=100)[0]) <= exact + 1e-6


@pytest.mark.parametrize("solver", ["gurobi", "highs"])
def test_out_of_time_still_obeys_the_hard_rules_and_says_so(solver):
    logits = np.random.default_rng(0).normal(0, 1, (4, len(NAMES)))
    labelling = labelled(logits, solver=solver, enable=OPTIONAL, time_limit_seconds=1e-9)
    assert not labelling.optimal
    for state in labelling.states:
        assert_obeys(state.after, OPTIONAL)


def test_a_strong_motive_brings_its_need_and_a_weak_one_goes():
    logits = logits_of({"reiss:food": 3, "maslow:physiological": -1}, {"reiss:power": 1, "maslow:esteem": -3})
    first, second = labelled(logits, transitions=[]).states
    assert (first.before, first.after) == (["reiss:food"], ["maslow:physiological", "reiss:food"])
    assert (second.before, second.after) == (["reiss:power"], [])
    assert labelled(logits, transitions=[], disable=["motive_implies_need"]).states[1].after == [
        "reiss:power"
    ]


def test_users_rules_apply_along_one_characters_nodes(tmp_path):
    (tmp_path / "rules.txt").write_text(
        "grief_lasts [2]: Plutchik(?e, sadness) & HasNext(?e, ?f) => Plutchik(?f, sadness)"
    )
    sad, unsure = {"plutchik:sadness": 5}, {"plutchik:sadness": -1}
    labelling = labelled(logits_of(sad, unsure, unsure), [], characters=2, rules=str(tmp_path / "rules.txt"))
    assert [state.after for state in labelling.states] == [["plutchik:sadness"], [], ["plutchik:sadness"]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("r: Plutchik(?e, joyy) => Maslow(?e, love)", "line 2: unknown label 'joyy'"),
        (
            "r: Plutchick(?e, joy) => Maslow(?e, love)",
            "line 2: unknown name 'plutchick'; did you mean 'plutchik'",
        ),
        ("r: Plutchik(?e, joy) => Maslow(?f, love)", "line 2: a rule speaks of one node"),
        ("r [heavy]: Plutchik(?e, joy) => Maslow(?e, love)", "line 2: the weight"),
        ("Plutchik(?e, joy) => Maslow(?e, love)", "line 2: a rule starts with its name"),
        ("r: Plutchik(?e joy => Maslow(?e, love)", "line 2: expected something like"),
        ("Nice(joy | cake)", "line 2: unknown label 'cake'"),
        ("a: Maslow(?e, love)\nb: ~Maslow(?e, love)", r"contradict each other \(a, b\)"),
    ],
)
def test_a_bad_rule_is_explained(tmp_path, line, message):
    (tmp_path / "rules.txt").write_text(f"# mine\n{line}\n")
    with pytest.raises(StorymindError, match=message):
        check_rules(load_config({"infer": {"rules": str(tmp_path / "rules.txt")}}).infer, LABELS)


def test_only_the_rules_that_conflict_are_named(tmp_path):
    (tmp_path / "rules.txt").write_text(
        "glad: Plutchik(?e, joy)\nfed: Reiss(?e, food)\nsad: ~Plutchik(?e, joy)\n"
    )
    with pytest.raises(StorymindError, match=r"each other \(glad, sad\)"):
        check_rules(load_config({"infer": {"rules": str(tmp_path / "rules.txt")}}).infer, LABELS)


@pytest.mark.parametrize(("weight", "second"), [("auto", ["plutchik:joy"]), (0, []), (1, ["plutchik:joy"])])
def test_neural_potentials_take_the_place_of_the_logits_and_transitions(config, weight, second):
    thresholds = dict.fromkeys(LABELS, 0.5)
    architecture = Architecture(
        encoder=config.encoder, network=Resolved(config).network_in_use, labels=LABELS, relations=RELATIONS
    )
    model = Manifest(
        architecture=architecture,
        thresholds=thresholds,
        potentials=Potentials(hidden=1, thresholds=thresholds),
    )
    joy = NAMES.index("plutchik:joy")
    potentials = logits_of({"plutchik:joy": 3}, {"plutchik:joy": -0.5})
    scores = Scores("s", logits_of({}, {}), potentials, [Coupling(joy, len(NAMES) + joy, 2.0)])
    settings = load_config({"infer": {"transition_weight": weight}}).infer
    [labelling] = infer([Graph("s", nodes=[Node(1, 1), Node(2, 1)])], [scores], model, settings)
    assert [(state.before, state.after) for state in labelling.states] == [
        ([], ["plutchik:joy"]),
        ([], second),
    ]
