"""logit.py FILE SHARE: scikit-learn's logistic regression at C = 1, solved tightly.

Prints the seconds of the fit alone, megabytes and the objective.
"""

import resource
import sys
import time

import numpy as np
from sklearn.linear_model import LogisticRegression


def main(path, share):
    cells = np.loadtxt(path, str, delimiter="\t", skiprows=1, comments=None)
    x, y = cells[:, :-1].astype(float), np.unique(cells[:, -1], return_inverse=True)[1]
    solver = "saga" if share else "newton-cholesky"
    model = LogisticRegression(l1_ratio=share, solver=solver, tol=1e-9, max_iter=100000)
    start = time.perf_counter()
    model.fit(x, y)
    seconds = time.perf_counter() - start
    w = model.coef_
    loss = -np.log(model.predict_proba(x)[np.arange(len(y)), y]).sum()
    objective = loss + (1 - share) * (w**2).sum() / 2 + share * np.abs(w).sum()
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{seconds:.4g} {megabytes} {objective:.12g}")


main(sys.argv[1], float(sys.argv[2]))
