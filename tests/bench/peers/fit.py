"""fit.py svm|landmarks|tree FILE: time a scikit-learn fit alone; print seconds, megabytes and the answer.

The SVM is oneDAL's, in single precision, and its answer is the dual objective.
Landmarks are 1000 of Nystroem's under LinearSVC, and the tree is fully grown.
Their answer is the training errors.
"""

import itertools
import resource
import statistics
import sys
import time

import numpy as np


def load(path):
    with open(path, encoding="utf-8") as file:
        width = len(file.readline().split("\t"))
    options = {"delimiter": "\t", "skiprows": 1, "comments": None}
    x = np.loadtxt(path, np.float32, usecols=range(width - 1), **options)
    labels = np.loadtxt(path, str, usecols=width - 1, **options)
    return x, np.unique(labels, return_inverse=True)[1]


def dual_objective(model, x, y):
    from sklearn.metrics.pairwise import rbf_kernel

    vectors, classes = x[model.support_].astype(float), y[model.support_]
    coefficients = np.asarray(model.dual_coef_, float)
    total = 0.0
    for a, b in itertools.combinations(range(y.max() + 1), 2):
        rows = np.flatnonzero((classes == a) | (classes == b))
        signed = np.where(classes[rows] == a, coefficients[b - 1, rows], coefficients[a, rows])
        total += np.abs(signed).sum()
        for start in range(0, len(rows), 1000):
            part = slice(start, start + 1000)
            kernel = rbf_kernel(vectors[rows[part]], vectors[rows], gamma=1 / x.shape[1])
            total -= signed[part] @ kernel @ signed / 2
    return total


def main(kind, path):
    x, y = load(path)
    if kind == "svm":
        from sklearnex.svm import SVC

        model = SVC(C=1, gamma=1 / x.shape[1], cache_size=2000)
    elif kind == "landmarks":
        from sklearn.kernel_approximation import Nystroem
        from sklearn.pipeline import make_pipeline
        from sklearn.svm import LinearSVC

        model = make_pipeline(Nystroem(n_components=1000, random_state=1), LinearSVC())
    else:
        from sklearn.tree import DecisionTreeClassifier

        model = DecisionTreeClassifier(random_state=1)
    seconds = []
    while len(seconds) < 5 and sum(seconds) < 8:
        start = time.perf_counter()
        model.fit(x, y)
        seconds.append(time.perf_counter() - start)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    answer = dual_objective(model, x, y) if kind == "svm" else (model.predict(x) != y).sum()
    print(f"{statistics.median(seconds):.4g} {megabytes} {answer:.9g}")


main(*sys.argv[1:])
