"""Reads a file of facts and Horn rules, and grounds the rules in a model's labels."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from storymind.config import Infer
from storymind.core.errors import StorymindError, suggest
from storymind.core.files import locate
from storymind.core.labels import LabelSets, load_label_sets, normal, qualified
from storymind.core.text import read_text

HARD = math.inf
HAS_NEXT = "hasnext"
MAX_GROUNDINGS = 1_000_000
ATOM = re.compile(r"\s*(~?)\s*(\w+)\s*\(([^()]*)\)\s*")
RULE = re.compile(r"(optional\s+)?(\w+)\s*(?:\[([^\]]*)\])?\s*:(.*)")


@dataclass(frozen=True, order=True)
class Literal:
    """A label of a node (`step` 0) or of the same character's next node (`step` 1)."""

    step: int
    label: int
    positive: bool


@dataclass(frozen=True)
class Clause:
    """One of the literals must hold, or `weight` is lost."""

    literals: tuple[Literal, ...]
    weight: float
    spans_two_nodes: bool
    rule: str


@dataclass(frozen=True)
class Atom:
    negated: bool
    predicate: str
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class Rule:
    name: str
    optional: bool
    weight: float
    atoms: list[Atom]  # the body and the negated head: what must not all hold
    line: int


Facts = dict[str, set[tuple[str, ...]]]


def load_clauses(settings: Infer, labels: LabelSets) -> list[Clause]:
    path = locate(settings.rules)
    # A rule about a standard task or label that this model lacks is no mistake.
    standard = load_label_sets("resources/labels.yaml")
    known = {task: standard.get(task, []) + labels.get(task, []) for task in standard | labels}
    facts, rules = _read(path, {label for of_task in known.values() for label in of_task})
    for name in (*settings.enable, *settings.disable):
        if name not in rules:
            raise StorymindError(f"{path} has no rule '{name}'; {suggest(name, rules)}")
    clauses: list[Clause] = []
    for rule in rules.values():
        try:
            grounded = list(dict.fromkeys(_ground(rule, facts, labels, known)))
        except ValueError as error:
            raise StorymindError(f"{path}, line {rule.line}: {error}") from error
        if rule.name not in settings.disable and (not rule.optional or rule.name in settings.enable):
            clauses += grounded
    return clauses


def _read(path: Path, known_labels: set[str]) -> tuple[Facts, dict[str, Rule]]:
    if not path.is_file():
        raise StorymindError(f"no such rules file: {path}")
    facts: Facts = defaultdict(set)
    rules: dict[str, Rule] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not (line := line.partition("#")[0].strip()):
            continue
        try:
            if match := RULE.fullmatch(line):
                if match[2] in rules:
                    raise ValueError(f"there is already a rule called '{match[2]}'")
                rules[match[2]] = _rule(match, number)
            elif "=>" in line:
                raise ValueError("a rule starts with its name and a colon")
            else:
                fact = _atom(line)
                choices = [[normal(label) for label in argument.split("|")] for argument in fact.arguments]
                if fact.negated:
                    raise ValueError("a fact cannot be negated; whatever is not listed is false")
                _check_labels(itertools.chain(*choices), known_labels)
                facts[fact.predicate] |= set(itertools.product(*choices))
        except ValueError as error:
            raise StorymindError(f"{path}, line {number}: {error}") from error
    return dict(facts), rules


def _rule(match: re.Match[str], line: int) -> Rule:
    if match[3] is not None and not (re.fullmatch(r"\s*\d*\.?\d+\s*", match[3]) and float(match[3]) > 0):
        raise ValueError(f"the weight must be a number above 0, not '{match[3]}'")
    body, _, head = match[4].rpartition("=>")
    conclusion = _atom(head)
    atoms = [_atom(part) for part in body.split("&")] if body.strip() else []
    atoms.append(Atom(not conclusion.negated, conclusion.predicate, conclusion.arguments))
    return Rule(match[2], bool(match[1]), float(match[3] or HARD), atoms, line)


def _atom(text: str) -> Atom:
    if not (match := ATOM.fullmatch(text)):
        raise ValueError(f"expected something like Maslow(?e, love), but found '{text.strip()}'")
    return Atom(bool(match[1]), normal(match[2]), tuple(map(normal, match[3].split(","))))


def _check_labels(arguments: Iterator[str], known: set[str]) -> None:
    for label in arguments:
        if label not in known:
            raise ValueError(f"unknown label '{label}'; {suggest(label, sorted(known))}")


def _steps(states: list[Atom], links: list[Atom]) -> dict[str, int]:
    nodes = {atom.arguments[0] for atom in states}
    order = links[0].arguments if links else tuple(nodes)[:1]
    well_linked = not links or (
        len(links) == 1 and not links[0].negated and len(set(order)) == len(order) == 2
    )
    if (
        not states
        or not well_linked
        or not nodes <= set(order)
        or not all(node.startswith("?") for node in order)
    ):
        raise ValueError(
            "a rule speaks of one node, such as ?e, or of two joined by HasNext(?e, ?f) in its body"
        )
    return {node: step for step, node in enumerate(order)}


def _ground(rule: Rule, facts: Facts, labels: LabelSets, known: LabelSets) -> Iterator[Clause]:
    states = [atom for atom in rule.atoms if atom.predicate in known]
    links = [atom for atom in rule.atoms if atom.predicate == HAS_NEXT]
    conditions = [atom for atom in rule.atoms if atom not in states + links]
    domains: dict[str, list[str]] = {}
    for atom in states:
        if len(atom.arguments) != 2:
            raise ValueError(f"'{atom.predicate}' takes a node and a label")
        domains.setdefault(atom.arguments[1], labels.get(atom.predicate, []))
        _check_labels((a for a in atom.arguments[1:] if not a.startswith("?")), set(known[atom.predicate]))
    for atom in conditions:
        if atom.predicate not in facts:
            raise ValueError(
                f"unknown name '{atom.predicate}'; {suggest(atom.predicate, [*known, *facts, HAS_NEXT])}"
            )
        if len(atom.arguments) not in map(len, facts[atom.predicate]):
            raise ValueError(f"'{atom.predicate}' has no facts with {len(atom.arguments)} arguments")
        constants = sorted({label for fact in facts[atom.predicate] for label in fact})
        _check_labels(
            (a for a in atom.arguments if not a.startswith("?")), set(itertools.chain(*known.values()))
        )
        for argument in atom.arguments:
            domains.setdefault(argument, constants)
    steps = _steps(states, links)
    if any(node in domains for node in steps):
        raise ValueError("a variable stands for a node or for a label, not for both")
    domains = {name: values if name.startswith("?") else [name] for name, values in domains.items()}
    if math.prod(map(len, domains.values())) > MAX_GROUNDINGS:
        raise ValueError(f"the rule has more than {MAX_GROUNDINGS:,} cases; use fewer variables")
    if any(atom.predicate not in labels for atom in states):
        return
    columns = {name: column for column, name in enumerate(qualified(labels))}
    for values in itertools.product(*domains.values()):
        bound = dict(zip(domains, values, strict=True))
        if any((tuple(map(bound.get, a.arguments)) in facts[a.predicate]) == a.negated for a in conditions):
            continue
        names = [f"{atom.predicate}:{bound[atom.arguments[1]]}" for atom in states]
        if any(name not in columns for name in names):
            continue
        literals = {
            Literal(steps[a.arguments[0]], columns[name], a.negated)
            for a, name in zip(states, names, strict=True)
        }
        if len({(literal.step, literal.label) for literal in literals}) == len(literals):  # else always true
            yield Clause(tuple(sorted(literals)), rule.weight, bool(links), rule.name)
