"""Keys worked from the prompts' rules in exact fractions, without `engine`. Each takes a question's givens.

`min`, `max` and `sorted` keep the first of equals, which is the rule for ties nearly everywhere.
"""

import math
from decimal import Decimal, localcontext
from fractions import Fraction
from statistics import mean, median, pvariance, variance


def numbered(name, values):
    return {f"{name}_{i}": value for i, value in enumerate(values, 1)}


def squared(x, z):
    return sum((a - b) ** 2 for a, b in zip(x, z, strict=True))


def scatter(values):
    return len(values) * pvariance(values)


def splits(X, rows):
    """The two sides of each midpoint, by feature and then by threshold."""
    for j in range(len(X[0])):
        for low in sorted({X[i][j] for i in rows})[:-1]:
            yield [i for i in rows if X[i][j] <= low], [i for i in rows if X[i][j] > low]


def kmeans(points, starts, report):
    centers, rounds = [points[row - 1] for row in starts], 0
    while True:
        rounds += 1
        labels = [min(range(len(centers)), key=lambda c: squared(x, centers[c])) for x in points]
        groups = [[x for x, c in zip(points, labels, strict=True) if c == k] for k in range(len(centers))]
        moved = [
            list(map(mean, zip(*rows, strict=True))) or old for rows, old in zip(groups, centers, strict=True)
        ]
        if moved == centers:
            total = sum(squared(x, centers[c]) for x, c in zip(points, labels, strict=True))
            return {"rounds": rounds, "loss": total / (len(points) if report == "mean" else 1)}
        centers = moved


def leave_one_out(points, labels):
    rows = range(len(points))
    nearest = [min((j for j in rows if j != i), key=lambda j: squared(points[i], points[j])) for i in rows]
    return {"errors": sum(labels[i] != labels[j] for i, j in enumerate(nearest))}


def neighbors(rows, query, k, metric):
    def distance(i):
        gaps = [abs(a - b) for a, b in zip(rows[i], query, strict=True)]
        return {"euclidean": squared(rows[i], query), "manhattan": sum(gaps), "chebyshev": max(gaps)}[metric]

    near = sorted(range(len(rows)), key=distance)[:k]
    return {i: float(distance(i)) ** (0.5 if metric == "euclidean" else 1) for i in near}


def knn_vote(rows, labels, query, k, metric, weighting, ties, **_):
    near, votes = neighbors(rows, query, k, metric), {}
    for i, d in near.items():
        weight = 1 if weighting == "equal" else 1 / d if all(near.values()) else d == 0
        votes[labels[i]] = votes.get(labels[i], 0) + weight
    leaders = [c for c in votes if math.isclose(votes[c], max(votes.values()), rel_tol=1e-14)]
    return {"reach": max(near.values()), "winner": f"c{leaders[0] if ties == 'nearest' else min(leaders)}"}


def knn_regression(rows, values, query, k, metric, **_):
    return {"mean": mean(values[i] for i in neighbors(rows, query, k, metric))}


def kd_search(points, query, median, axes, **_):
    def build(rows, depth):
        if not rows:
            return None
        columns = list(zip(*(points[i] for i in rows), strict=True))
        widths = [max(x) - min(x) if axes == "range" else pvariance(x) for x in columns]
        axis = depth % len(query) if axes == "turn" else widths.index(max(widths))
        rows, at = sorted(rows, key=lambda i: (points[i][axis], i)), (len(rows) - (median == "lower")) // 2
        return rows[at], axis, build(rows[:at], depth + 1), build(rows[at + 1 :], depth + 1)

    def search(node):
        if node:
            i, axis, left, right = node
            gap = query[axis] - points[i][axis]
            search(left if gap < 0 else right)
            measured.append((squared(points[i], query), i))
            if gap**2 <= min(measured)[0]:
                search(right if gap < 0 else left)

    measured, root = [], build(range(len(points)), 0)
    search(root)
    square, i = min(measured)
    return {
        "root": f"p{root[0] + 1}",
        "closest": f"p{i + 1}",
        "radius": square**0.5,
        "measured": len(measured),
    }


def regression_stump(x, y):
    left, right = min(
        splits([[value] for value in x], range(len(x))),
        key=lambda sides: sum(scatter([y[i] for i in side]) for side in sides),
    )
    threshold = (max(x[i] for i in left) + min(x[i] for i in right)) / 2
    return {"threshold": threshold} | numbered("mean", [mean(y[i] for i in side) for side in (left, right)])


def leaves(X, r, rows, depth):
    """The leaves of a least-squares tree, which splits only where the error falls."""

    def error(sides):
        # The logistic residuals are fractions to 60 places.
        return round(sum(scatter([r[i] for i in side]) for side in sides), 50)

    best = min([[rows], *splits(X, rows)], key=error) if depth else [rows]
    return best if len(best) == 1 else [leaf for side in best for leaf in leaves(X, r, side, depth - 1)]


def gbdt(rows, y, loss, n_rounds, rate, depth, start, **_):
    center, power = (mean, 2) if loss == "squared" else (median, 1)
    initial, totals = center(y) if start == "best" else 0, []
    gaps = [value - initial for value in y]
    for _ in range(n_rounds):
        r = gaps if loss == "squared" else [Fraction((gap > 0) - (gap < 0)) for gap in gaps]
        for leaf in leaves(rows, r, range(len(y)), depth):
            step = rate * center([gaps[i] for i in leaf])
            gaps = [gap - step * (i in leaf) for i, gap in enumerate(gaps)]
        totals.append(sum(abs(gap) ** power for gap in gaps))
    return {"initial": initial} | numbered("total", totals)


def class_gbdt(rows, y, n_rounds, rate, depth, start, **_):
    with localcontext(prec=60):
        odds = Decimal(sum(y)) / (len(y) - sum(y)) if start == "best" else Decimal(1)
        F, totals = [odds.ln()] * len(y), []
        for _ in range(n_rounds):
            p = [Fraction(1 / (1 + (-score).exp())) for score in F]
            r = [label - chance for label, chance in zip(y, p, strict=True)]
            for leaf in leaves(rows, r, range(len(y)), depth):
                step = rate * sum(r[i] for i in leaf) / sum(p[i] * (1 - p[i]) for i in leaf)
                for i in leaf:
                    F[i] += Decimal(step.numerator) / step.denominator
            totals.append(sum((1 + (f * (1 - 2 * label)).exp()).ln() for f, label in zip(F, y, strict=True)))
    return {"initial": odds.ln()} | numbered("total", totals)


def xgboost(rows, y, loss, start, l2, gamma, half, **_):
    p = Fraction(sum(y), len(y)) if start == "best" else Fraction(start == "half" or loss == "logistic", 2)

    def weight(side):
        return sum(y[i] - p for i in side) / (len(side) * (1 if loss == "squared" else p * (1 - p)) + l2)

    def score(side):
        return weight(side) * sum(y[i] - p for i in side)

    best = max(splits(rows, range(len(y))), key=lambda sides: sum(map(score, sides)))
    parent = score(range(len(y)))
    gain = (sum(map(score, best)) - parent) / (2 if half == "paper" else 1) - gamma
    return {"parent": parent, "gain": gain} | numbered("w", map(weight, best))


def adaboost(rows, y, n_rounds, form, **_):
    weights, errors = [Fraction(1, len(y))] * len(y), []
    mistakes = [
        {i for i in range(len(y)) if y[i] != (i in positive)}
        for sides in splits(rows, range(len(y)))
        for positive in sides
    ]
    for _ in range(n_rounds):
        wrong = min(mistakes, key=lambda wrong: sum(weights[i] for i in wrong))
        errors.append(e := sum(weights[i] for i in wrong))
        if e in (0, 0.5):
            break
        weights = [w / (2 * (e if i in wrong else 1 - e)) for i, w in enumerate(weights)]
    alphas = [math.log((1 - e) / e) / (2 if form == "half" else 1) for e in errors if 0 < e < 0.5]
    return {"first_error": errors[0]} | numbered("alpha", alphas)


def naive_bayes(rows, labels, classes, query, kinds, smoothing, prior, divisor, **_):
    extra, logs = smoothing * (prior == "smoothed"), []
    for c in range(len(classes)):
        exponent, product = 0, Fraction(labels.count(c) + extra) ** 2
        for column, x, kind in zip(zip(*rows, strict=True), query, kinds, strict=True):
            own = [value for value, label in zip(column, labels, strict=True) if label == c]
            if kind == "categorical" and x in column:
                product *= ((own.count(x) + smoothing) / (len(own) + smoothing * len(set(column)))) ** 2
            elif kind == "gaussian" and len(set(column)) > 1:
                spread = variance if divisor == "sample" else pvariance
                sigma2 = spread(own) if len(set(own)) > 1 else pvariance(column) / 10**9
                exponent, product = exponent - (x - mean(own)) ** 2 / (2 * sigma2), product / sigma2
        logs.append(exponent + Fraction(math.log(product)) / 2 if product else -math.inf)
    shares = [math.exp(log - max(logs)) for log in logs]
    return numbered("posterior", [s / sum(shares) for s in shares]) | {"winner": f"c{logs.index(max(logs))}"}


SOLVERS = {
    "adaboost/rounds": adaboost,
    "cart/regression": regression_stump,
    "gbdt/class_rounds": class_gbdt,
    "gbdt/rounds": gbdt,
    "kd_tree/search": kd_search,
    "kmeans/run": kmeans,
    "knn/regression": knn_regression,
    "knn/vote": knn_vote,
    "naive_bayes/table": naive_bayes,
    "validation/leave_one_out": leave_one_out,
    "xgboost/class_thresholds": xgboost,
    "xgboost/thresholds": xgboost,
}
