"""boost.py fit|predict TRAIN [TEST]: LightGBM at its defaults, text as categories.

Prints the seconds of its fit or predict call alone, megabytes, and its error on TEST, or on TRAIN.
"""

import resource
import statistics
import sys
import time

import lightgbm
import pandas as pd


def timed(call, runs):
    seconds = []
    while len(seconds) < runs and sum(seconds) < 8:
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def main(kind, *paths):
    parts = [pd.read_csv(path, sep="\t") for path in paths]
    rows, tested = len(parts[0]), len(parts[-1])
    table = pd.concat(parts)
    table.columns = [f"x{j}" for j in range(table.shape[1])]
    y = table.pop(table.columns[-1])
    y = pd.factorize(y)[0]
    x = table.astype({name: "category" for name in table.select_dtypes(exclude="number")})
    model = lightgbm.LGBMClassifier(verbose=-1)
    seconds = timed(lambda: model.fit(x[:rows], y[:rows]), 5 if kind == "fit" else 1)
    if kind == "predict":
        seconds = timed(lambda: model.predict(x[-tested:]), 5)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    predicted, truth = model.predict(x[-tested:]), y[-tested:]
    print(f"{seconds:.4g} {megabytes} {(predicted != truth).mean():.5g}")


main(*sys.argv[1:])
