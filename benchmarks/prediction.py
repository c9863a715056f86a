"""How well learned networks predict held-out rows, beside logistic regression on the same folds.

    python benchmarks/prediction.py [TABLE.csv ...]

One split into five folds can move a difference by 0.01, so there are four.
It takes scikit-learn's bundled tables and a made-up one. A table that is named must have no gaps, and its last column
is predicted. It fails if the default's AUC falls more than 0.06 short on any table, or that with `target=` more than
0.03 on any or 0.015 on average.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mapind_core as mi


def by_age(rows=3000):
    """Age causes a rare illness, and also two columns that have nothing else to do with it."""
    rng = np.random.default_rng(0)
    age = rng.integers(1, 86, rows)
    chances = {"married": expit((age - 30) / 6), "heart": expit((age - 95) / 14), "ill": expit((age - 98) / 13)}
    return pd.DataFrame({"age": age} | {name: (rng.random(rows) < chance) * 1 for name, chance in chances.items()})


def tables(paths):
    diabetes = datasets.load_diabetes(as_frame=True, scaled=False).frame
    return {
        "breast cancer": datasets.load_breast_cancer(as_frame=True).frame,
        "wine": datasets.load_wine(as_frame=True).frame,
        "diabetes": diabetes.assign(target=(diabetes["target"] > diabetes["target"].median()) * 1),
        "by age": by_age(),
    } | {Path(path).stem: pd.read_csv(path) for path in paths}


def auc(truth, chances):
    """With more than two classes, it is the mean of each against the rest."""
    return roc_auc_score(truth, chances[:, 1] if chances.shape[1] == 2 else chances, multi_class="ovr")


def predicted(network, rows, target):
    """A state that the training rows lack is a gap."""
    findings = rows.drop(columns=target)
    for name in findings:
        if network.is_discrete(name) and not network[name].edges:
            states = findings[name].astype(str).str.removesuffix(".0")
            findings[name] = states.where(states.isin(network[name].states))
    answers = (mi.explain(network, row.dropna().to_dict(), target) for _, row in findings.iterrows())
    return np.array([answer.marginals[target] for answer in answers])


def compared(rows):
    """The mean AUC of logistic regression, of the default, and with the target named."""
    target = rows.columns[-1]
    truth, terms, found = rows[target], pd.get_dummies(rows.drop(columns=target)), []
    for known, new in RepeatedStratifiedKFold(n_splits=5, n_repeats=4, random_state=0).split(rows, truth):
        peer = make_pipeline(StandardScaler(), LogisticRegression()).fit(terms.iloc[known], truth.iloc[known])
        chances = [peer.predict_proba(terms.iloc[new])]
        for options in ({}, {"target": target}):
            chances.append(predicted(mi.learn(rows.iloc[known], **options), rows.iloc[new], target))
        found.append([auc(truth.iloc[new], each) for each in chances])
    return np.mean(found, axis=0)


def main():
    warnings.simplefilter("ignore")
    short = []
    for name, rows in tables(sys.argv[1:]).items():
        theirs, plain, aimed = compared(rows)
        print(f"{name}, {len(rows):,} rows: regression {theirs:.3f}, default {plain:.3f}, with target {aimed:.3f}")
        short.append((theirs - plain, theirs - aimed))
    mean, worst = np.mean(short, axis=0), np.max(short, axis=0)
    for place, way in enumerate(("The default", "With target, it")):
        print(f"{way} falls short by {mean[place]:.3f} on average, and by {worst[place]:.3f} at worst.")
    if worst[0] > 0.06 or worst[1] > 0.03 or mean[1] > 0.015:
        sys.exit("That is too far from logistic regression.")


if __name__ == "__main__":
    main()
