"""Logistic regression, naive Bayes and the SVM, over words or over the 2017 features."""

import math
import re

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB
from sklearn.svm import LinearSVC

from storymind.core.records import DesireFeatures
from storymind.desires.evaluate import macro_f1
from storymind.paper.desires.catalogue import System

CLASS_WEIGHTS = (None, "balanced")
CANDIDATES = {
    "most frequent": [DummyClassifier()],
    "logistic regression": [
        LogisticRegression(C=c, class_weight=weight, solver="liblinear", random_state=0)
        for c in (0.01, 0.1, 1)
        for weight in CLASS_WEIGHTS
    ],
    "naive Bayes": [BernoulliNB(alpha=alpha) for alpha in (0.1, 1)],
    "SVM": [
        LinearSVC(C=c, class_weight=weight, random_state=0)
        for c in (0.001, 0.01, 0.1)
        for weight in CLASS_WEIGHTS
    ],
}


def design_matrix(rows: list[DesireFeatures], system: System) -> np.ndarray:
    """Sparse. A word counts apart in the desire's sentence, before it and after it."""
    if system.features == "words":
        values = [
            {
                f"{np.sign(line.offset)} {word}": 1.0
                for line in row.lines
                if system.reads(line.offset)
                for word in re.findall(r"[\w']+", line.text.lower())
            }
            for row in rows
        ]
    else:
        values = [
            {f"{f.offset} {f.name}": math.log1p(f.value) for f in row.features if system.uses(f)}
            for row in rows
        ]
    matrix = DictVectorizer().fit_transform([row | {"constant": 1.0} for row in values])
    # For liblinear.
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return matrix


def classify(
    system: System,
    matrix: np.ndarray,
    truth: np.ndarray,
    train: np.ndarray,
    validation: np.ndarray,
    test: np.ndarray,
) -> np.ndarray:
    fitted = [candidate.fit(matrix[train], truth[train]) for candidate in CANDIDATES[system.model]]
    return max(
        fitted, key=lambda model: macro_f1(truth[validation], model.predict(matrix[validation]))
    ).predict(matrix[test])
