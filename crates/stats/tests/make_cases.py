"""Writes cases.jsonl: seeded inputs, and what SciPy, statsmodels and pingouin make of them.

pip install scipy==1.17.1 statsmodels==0.15.0 pingouin==0.7.0
python crates/stats/tests/make_cases.py
"""

# mypy: disable-error-code="import-untyped"

import itertools
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pingouin
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize, stats

Json = dict[str, Any]
Sample = list[float]
# The procedure, its input and the expected fields of its result.
Cases = Iterator[tuple[str, Json, Any]]

RANDOM = np.random.default_rng(1)
TAILS: Any = ("two-sided", "greater")


def sample(n: int, mean: float = 0, sd: float = 1, digits: int = 5) -> Sample:
    return [round(float(value), digits) for value in RANDOM.normal(mean, sd, n)]


def estimate(value: Any, low: Any, high: Any) -> Json:
    return {"estimate": value, "low": low, "high": high if math.isfinite(high) else None}


def share(f: float, df: float, error_df: float) -> Json:
    def limit(level: float) -> float:
        if stats.f.cdf(f, df, error_df) <= level:
            return 0
        most = 10 * f * df + 100
        root = optimize.brentq(lambda it: stats.ncf.cdf(f, df, error_df, it) - level, 1e-9, most)
        return float(root / (root + error_df))

    return estimate(f * df / (f * df + error_df), limit(0.975), limit(0.025))


def f_test(f: float, df: float, error_df: float, p: float) -> Json:
    return {"f": f, "df": df, "error_df": error_df, "p": p, "eta_squared": share(f, df, error_df)}


def t_test(test: Any, difference: Any, d: Any) -> Json:
    interval = estimate(difference, *test.confidence_interval())
    fields = {"t": test.statistic, "df": test.df, "p": test.pvalue}
    return {**fields, "difference": interval, "cohens_d": d}


def one_sample() -> Cases:
    for n, digits in itertools.product((3, 4, 5, 6, 11, 12, 40, 300), (1, 5)):
        x = [round(math.exp(value), digits) for value in sample(n, sd=0.7)]
        figures = dict(zip(("min", "q1", "median", "q3", "max"), np.quantile(x, np.arange(5) / 4)))
        yield "summary", {"x": x}, {**figures, "mean": np.mean(x), "sd": np.std(x, ddof=1)}
        test = stats.shapiro(x)
        yield "shapiro_wilk", {"x": x}, {"w": test.statistic, "p": test.pvalue}
    for digits in (1, 5):
        p = [round(float(value) ** 3, digits) for value in RANDOM.random(12)]
        yield "benjamini_hochberg", {"x": p}, stats.false_discovery_control(p).tolist()


def paired() -> Cases:
    for n, digits in [(3, 5), (6, 5), (8, 0), (13, 0), (14, 0), (25, 1), (50, 5), (51, 5)]:
        x = sample(n, 0.8, 2, digits)
        y = [round(a / 2 + b, digits) for a, b in zip(x, sample(n, sd=2))]
        d = np.subtract(x, y)
        walsh = [(a + b) / 2 for a, b in itertools.combinations_with_replacement(d, 2)]
        for tail in TAILS:
            given = {"x": x, "y": y, "tail": tail}
            test = stats.ttest_rel(x, y, alternative=tail)
            yield "paired_t", given, t_test(test, d.mean(), d.mean() / d.std(ddof=1))
            ranked = {
                "statistic": stats.wilcoxon(x, y, alternative="greater").statistic,
                "p": stats.wilcoxon(x, y, alternative=tail).pvalue,
                "shift": {"estimate": np.median(walsh)},
                "rank_biserial": pingouin.wilcoxon(x, y)["RBC"].iloc[0],
            }
            yield "signed_rank", given, ranked
        linear, monotone = stats.pearsonr(x, y), stats.spearmanr(x, y)
        r = estimate(linear.statistic, *linear.confidence_interval()) if n > 3 else {}
        yield "pearson", {"x": x, "y": y}, {"estimate": linear.statistic, **r, "p": linear.pvalue}
        if abs(monotone.statistic) < 1:
            rho = {"estimate": monotone.statistic, "p": monotone.pvalue}
            yield "spearman", {"x": x, "y": y}, rho


def independent() -> Cases:
    shapes = [(2, 3, 5, 1), (4, 9, 5, 2), (7, 5, 0, 1), (17, 18, 0, 1), (50, 31, 5, 30)]
    for m, n, digits, gap in [*shapes, (60, 20, 5, 1)]:
        x, y = sample(m, gap, 1, digits), sample(n, 0, 3, digits)
        is_exact = max(m, n) <= 50 and len({*x, *y}) == m + n
        method: Any = "exact" if is_exact else "asymptotic"
        for tail in TAILS:
            given = {"x": x, "y": y, "tail": tail}
            test = stats.ttest_ind(x, y, equal_var=False, alternative=tail)
            difference = np.mean(x) - np.mean(y)
            yield "welch_t", given, t_test(test, difference, pingouin.compute_effsize(x, y))
            u = stats.mannwhitneyu(x, y, alternative=tail, method=method)
            shift = {"estimate": np.median(np.subtract.outer(x, y))}
            r = pingouin.mwu(x, y)["RBC"].iloc[0]
            ranked = {"statistic": u.statistic, "p": u.pvalue, "shift": shift, "rank_biserial": r}
            yield "rank_sum", given, ranked


def several_groups() -> Cases:
    for sizes, digits, gap in [((2, 3, 2), 5, 1), ((5, 9, 1, 7), 0, 1), ((30, 20, 25), 1, 25)]:
        groups = [sample(n, gap * index, 1, digits) for index, n in enumerate(sizes)]
        f: Any = stats.f_oneway(*groups)
        expected = f_test(f.statistic, len(sizes) - 1, sum(sizes) - len(sizes), f.pvalue)
        yield "one_way_anova", {"groups": groups}, expected
        h = stats.kruskal(*groups)
        yield "kruskal_wallis", {"groups": groups}, {"statistic": h.statistic, "p": h.pvalue}
    for n, k, digits in [(4, 3, 5), (6, 4, 0), (12, 5, 1), (20, 6, 5)]:
        groups = [sample(n, index, 1 + index, digits) for index in range(k)]
        wide = pd.DataFrame(np.transpose(groups))
        f = pingouin.rm_anova(wide)["F"].iloc[0]
        gg, hf = (pingouin.epsilon(wide, correction=name) for name in ("gg", "hf"))
        df, error_df = k - 1, (k - 1) * (n - 1)
        p = [float(stats.f.sf(f, df * it, error_df * it)) for it in (gg, hf, 1)]
        mauchly = pingouin.sphericity(wide)
        expected = f_test(f, df * gg, error_df * gg, p[0]) | {
            "greenhouse_geisser_epsilon": gg,
            "huynh_feldt_epsilon": hf,
            "huynh_feldt_p": p[1],
            "uncorrected_p": p[2],
            "mauchly": {"w": mauchly.W, "p": mauchly.pval},
        }
        yield "repeated_anova", {"groups": groups}, expected
        q = stats.friedmanchisquare(*groups)
        w = {"estimate": pingouin.friedman(wide)["W"].iloc[0]}
        yield "friedman", {"groups": groups}, {"statistic": q.statistic, "p": q.pvalue, "effect": w}


def coefficients(fit: Any) -> list[Json]:
    columns = zip(fit.params, fit.bse, fit.tvalues, fit.pvalues, *fit.conf_int().T.to_numpy())
    return [dict(zip(("estimate", "se", "statistic", "p", "low", "high"), it)) for it in columns]


def formula(response: str, terms: list[str]) -> str:
    return f"{response} ~ {' + '.join(['1', *terms])}"


def logistic(data: pd.DataFrame, terms: list[str]) -> Any:
    return smf.logit(formula("hit", terms), data).fit(disp=0, tol=1e-12)


def hosmer_lemeshow(fit: Any) -> Json:
    rows = pd.DataFrame({"risk": fit.predict(), "hit": fit.model.endog})
    groups = rows.groupby(pd.qcut(rows["risk"], 10, duplicates="drop"), observed=True)
    n, hits, expected = groups.size(), groups["hit"].sum(), groups["risk"].sum()
    test = stats.chisquare([*hits, *(n - hits)], [*expected, *(n - expected)], ddof=len(n) + 1)
    return {"statistic": test.statistic, "df": len(n) - 2, "p": test.pvalue}


def eliminated(data: pd.DataFrame, terms: list[str]) -> Iterator[Json]:
    def test(term: str) -> Json:
        full, rest = logistic(data, terms), logistic(data, [it for it in terms if it != term])
        ratio, df = 2 * (full.llf - rest.llf), full.df_model - rest.df_model
        return {"term": term, "statistic": ratio, "df": df, "p": stats.chi2.sf(ratio, df)}

    while terms:
        held = {part for term in terms if ":" in term for part in term.split(":")}
        weakest = max((test(it) for it in terms if it not in held), key=lambda it: it["p"])
        if weakest["p"] < 0.05:
            return
        yield weakest
        terms = [term for term in terms if term != weakest["term"]]


def hsieh(data: pd.DataFrame, term: str, others: list[str]) -> Json:
    alpha, power = stats.norm.ppf(0.975), stats.norm.ppf(0.8)
    if data[term].nunique() == 2:
        (r0, r1), s1, r = data.groupby(term)["hit"].mean(), data[term].mean(), data["hit"].mean()
        v, w = r * (1 - r) / s1, r0 * (1 - r0) + r1 * (1 - r1) * (1 - s1) / s1
        alone = (alpha * v**0.5 + power * w**0.5) ** 2 / ((r0 - r1) ** 2 * (1 - s1))
    else:
        r = logistic(data, [term]).predict({term: [data[term].mean()]}).iloc[0]
        alone = (alpha + power) ** 2 / (r * (1 - r) * 0.3**2)
    r_squared = smf.ols(formula(term, others), data).fit().rsquared
    return {"alone": alone, "r_squared": r_squared, "n": math.ceil(alone / (1 - r_squared))}


def models() -> Cases:
    for n in (36, 120):
        data = pd.DataFrame({"u": sample(n, 50, 10, 0), "v": sample(n, digits=2)})
        data["a"] = RANDOM.choice(["p", "q"], n, p=[0.6, 0.4])
        data["b"] = RANDOM.choice(["k", "l", "m"], n, p=[0.4, 0.3, 0.3])
        data["flag"] = (data["a"] == "q").astype(int)
        signal = (data["u"] - 50) / 12 + data["flag"]
        data["y"] = (signal + sample(n)).round(1)
        data["hit"] = (signal + RANDOM.logistic(size=n) > 0).astype(int)

        def given(terms: list[str], data: pd.DataFrame = data) -> Json:
            used = {"y", "hit", *":".join(terms).split(":")}
            return {"data": data[sorted(used)].to_dict("list"), "terms": terms}

        # Each is in the order in which statsmodels puts its columns.
        for terms in (["u"], ["b", "u", "v", "u:v"], ["a", "b", "a:b"], ["u:b"]):
            fit = smf.ols(formula("y", terms), data).fit()
            expected = {
                "coefficients": coefficients(fit),
                "r_squared": fit.rsquared,
                "adjusted_r_squared": fit.rsquared_adj,
                "residual_sd": fit.scale**0.5,
                "overall": f_test(fit.fvalue, fit.df_model, fit.df_resid, fit.f_pvalue),
            }
            yield "least_squares", given(terms), expected
        for terms in (["a", "b", "a:b"], ["b", "a", "b:a"]):
            *rows, (error_df, *_) = sm.stats.anova_lm(
                smf.ols(formula("y", terms), data).fit()
            ).values
            table = [
                {"sum_of_squares": ss, "test": f_test(f, df, error_df, p)}
                for df, ss, _, f, p in rows
            ]
            yield "sequential_anova", given(terms), {"terms": table}
        for terms in (["b", "v"], ["a", "u", "v", "u:v"]):
            fit = logistic(data, terms)
            odds = np.exp([fit.params, *fit.conf_int().T.to_numpy()]).T
            expected = {
                "coefficients": [
                    it | {"odds_ratio": estimate(*ratio)}
                    for it, ratio in zip(coefficients(fit), odds)
                ],
                "deviance": -2 * fit.llf,
                "null_deviance": -2 * fit.llnull,
                "aic": fit.aic,
                "mcfadden_r_squared": fit.prsquared,
                "overall": {"statistic": fit.llr, "p": fit.llr_pvalue},
                "hosmer_lemeshow": hosmer_lemeshow(fit),
            }
            yield "logistic_regression", given(terms), expected
        terms = ["a", "b", "u", "v", "a:u", "u:v"]
        yield "eliminate", given(terms), list(eliminated(data, terms))
        terms = ["u", "v", "flag"]
        needs = [hsieh(data, term, [it for it in terms if it != term]) for term in terms]
        yield "sample_sizes", given(terms), needs


def main() -> None:
    cases = itertools.chain(one_sample(), paired(), independent(), several_groups(), models())
    lines = (json.dumps(it, separators=(",", ":"), allow_nan=False, default=float) for it in cases)
    Path(__file__).with_name("cases.jsonl").write_text("".join(f"{line}\n" for line in lines))


if __name__ == "__main__":
    main()
