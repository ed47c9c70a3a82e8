# %% [markdown]
# # 23 · Promises and their expiry
#
# <!-- slide: The gap is certified. The auditor has three more questions -->
#
# A recruiter invites people who seem likely to earn well, with a gap between women and men that is certified at 5 points. An auditor is not content. Are women invited at least four fifths as often as men? Was the gap closed by inviting hardly anybody?
# **And is any of it still true a year later?**
#
# <!-- slide: Predict: which change can break the certificate? -->
#
# **Predict.** The encoder stays as it is, but the applicants change. Either half of the men stay away, at random, or most of the women over 30 do. Which change can break the certificate: the first, the second, or both?
#
# <!-- notes -->
#
# **Goals.** By the end you can
#
# - prove and compute a lower limit on the ratio of acceptance rates, for every classifier on the cells;
# - certify a gap, a ratio and a floor together, and say why they need not share $\varepsilon$;
# - check an old certificate on new rows, and tell "broken" from "undecided".
#
# **Before you start.** Clopper–Pearson intervals from [lesson 03](03_confidence_bounds.ipynb), the direct bound from [lesson 09](09_tighter_certificates.ipynb), and `fk.tune` from [lesson 14](14_capstone.ipynb).
#
# **Time.** About 70 minutes, of which the core takes 60.

# %%
import numpy as np
import pandas as pd

import fairkit as fk
from fairkit import bounds
from fairkit.course import check, explore, set_up
from fairkit.course.examples.town import draw_counts
from fairkit.plots.diagrams import row_split
from fairkit.plots.who_pays import who_pays

set_up()

# %% [markdown]
# ## 1. A small gap can hide a low ratio (10 minutes)
#
# A gap subtracts two acceptance rates. The **impact ratio** divides the lower by the higher. US hiring guidelines of 1978 take a ratio below 0.8 as evidence of harm to a group, which is called the **four-fifths rule**. [Lesson 21](21_law.ipynb) says what that rule settles, and what it does not.
#
# ### Exercise 1 (recall): what a gap of 0.05 allows
#
# The gap is at most 0.05. If 6% of the men are accepted, how low can the ratio be? And from which acceptance rate of the men upwards is a ratio of 0.8 assured, supposing that they are ahead? Give a pair of numbers from 0 to 1.

# %%
hidden = (0.01 / 0.06, 0.25)  # SOLUTION

# %%
check("23.hidden", hidden)

# %% [markdown]
# So the ratio needs a certificate of its own. Here is an encoder with three cells and a TV of only 0.04. As always, $p_s(i)$ is the share of group $s$ in cell $i$, and women are group 0.

# %% slide="TV is 0.04, yet one cell has a ratio of one third"
shares = pd.DataFrame(
    {"women": [0.68, 0.30, 0.02], "men": [0.64, 0.30, 0.06]}, ["junior", "senior", "director"]
)
shares.assign(ratio=shares.min(axis=1) / shares.max(axis=1)).round(2)

# %% [markdown]
# Inviting only the directors has the ratio $0.02/0.06$, a third. Adding the seniors gives $0.32/0.36$, which is 0.89. Could some other set of cells do worse than the worst single cell?
#
# <!-- slide: No classifier has a lower ratio than the worst cell -->
#
# **Step 1.** Let WR, the **worst ratio**, be the least of all the fractions $p_0(i)/p_1(i)$ and $p_1(i)/p_0(i)$. Then $p_0(i) \ge \mathrm{WR} \cdot p_1(i)$ in every cell.
#
# **Step 2.** Add that up over any set $B$ of accepted cells, and divide:
#
# $$\boxed{\frac{p_0(B)}{p_1(B)} \;\ge\; \mathrm{WR}}$$
#
# <!-- notes -->
#
# The same holds with the groups swapped, and for a classifier that tosses coins, whose chances only weight the terms of the sum. Accepting the worst cell alone attains WR. So WR is to the ratio what TV is to the gap: the worst that any classifier on the cells can do.

# %% tags=["claims"]
from itertools import product

sets = np.array(list(product([0, 1], repeat=3)))[1:] @ shares.to_numpy()
assert np.isclose((sets.min(axis=1) / sets.max(axis=1)).min(), 1 / 3)
assert np.isclose(bounds.total_variation(shares), 0.04) and round(0.32 / 0.36, 2) == 0.89

# %% [markdown]
# ## 2. A certificate for the ratio (15 minutes)
#
# We see only a sample, and want a number that is at most WR, except with probability $\varepsilon$.
#
# <!-- slide: Only the truly worst cell's limit has to hold -->
#
# **Step 3.** In the population, one cell and one order of the groups attain WR. We do not know which, but they are *fixed*.
#
# **Step 4.** Limit that fraction from below, with one limit on its numerator and one on its denominator. Each may fail with probability $\varepsilon/2$.
#
# **Step 5.** Do so for every fraction, and take the least.
#
# <!-- notes -->
#
# The least of all the limits is no larger than that of the fixed fraction, which is at most WR except with probability $\varepsilon$. The other limits may fail as they like. This is the argument of the direct bound, with a minimum in place of a maximum.
#
# ### Exercise 2 (hard): the ratio bound
#
# `counts` has a row for each cell and a column for each of two groups. `bounds.clopper_pearson(successes, trials, epsilon)` takes arrays, and returns the pair `(low, high)` of a two-sided interval. Work out which ends you need, and at which level.


# %%
def ratio_bound(counts, epsilon):
    """A lower limit on WR, at confidence 1 − epsilon, and no looser than the proof needs."""
    ### BEGIN SOLUTION
    low, high = bounds.clopper_pearson(counts, counts.sum(axis=0), epsilon)
    return (low / high[:, ::-1]).min()
    ### END SOLUTION


# %%
check("23.ratio_bound", ratio_bound)

# %% [markdown]
# We test the promise where we know the truth: 500 samples of each size from the three cells, whose WR is a third.

# %% slide="The ratio bound keeps its promise, and a small cell needs many rows"
rng, found = np.random.default_rng(0), {}
for n in (1000, 10_000, 100_000):
    limits = np.array([bounds.ratio_bound(draw_counts(shares, n, rng)) for _ in range(500)])
    found[n] = {"median limit": np.median(limits), "share false": np.mean(limits > 1 / 3)}
pd.DataFrame(found).T.rename_axis("rows").round(3)

# %% [markdown]
# Far fewer than the permitted 5% are false. But the limit is loose where the worst cell is small: of 1,000 rows, only about ten are women directors. A small cell can hardly move TV, yet it alone can decide the ratio. So an encoder that is to certify a ratio needs few cells, all of them large.

# %% tags=["claims"]
assert all(each["share false"] < 0.02 for each in found.values())
assert found[1000]["median limit"] < 0.15 and 0.29 < found[100_000]["median limit"] < 1 / 3

# %% [markdown]
# ## 3. A floor, and three promises at once (15 minutes)
#
# Inviting 1% of each group has a perfect gap and a perfect ratio. Against such **levelling down** we need a **floor**: a least acceptance rate for every group. No encoder can promise that of *every* classifier, since one of them refuses everybody. So a floor is about the encoder's own decision: the yes or no that it attaches to each cell.
#
# ### Exercise 3 (practice): certify a floor
#
# `accepted` and `rows` are arrays that count each group's held-out people. Only a lower limit is wanted, and it may fail with probability `epsilon`. Section 2 tells you whether the groups must share that.


# %%
def floor_limit(accepted, rows, epsilon):
    """A lower limit on the lowest acceptance rate of any group."""
    ### BEGIN SOLUTION
    low, _ = bounds.clopper_pearson(accepted, rows, 2 * epsilon)
    return low.min()
    ### END SOLUTION


# %%
check("23.floor", floor_limit)

# %% [markdown]
# <!-- slide: Targets that must all pass need not share ε -->
#
# We hand over an encoder only if **all** its targets pass. Suppose that it truly misses one. Then it is handed over only if *that* target's test errs, which has probability at most $\varepsilon$. So each test may use the whole of $\varepsilon$.
#
# <!-- notes -->
#
# This is an **intersection–union test**. Bonferroni's correction is for the opposite case, in which *any* one pass is enough, as among `tune`'s five finalists. Those still share $\varepsilon$.
#
# Now for Adult. We keep 30% of its people as next year's applicants. (The shares are rounded.)

# %% alt="All rows as one bar in three parts: about 45% on which the search fits and scores encoders, 25% that certify its finalists, and 30% that stand for next year's applicants." slide="Next year's applicants take no part in the certificate"
split = fk.load("adult").split(validation=0, test=0.3)
this_year, next_year = split.train, split.test
row_split(
    {"searched": 0.7 * 0.65, "untouched": 0.7 * 0.35, "next year": 0.3},
    ["fit and score the encoders", "certify the finalists", "check the winner again"],
)

# %% [markdown]
# With no encoder, about a quarter of the men are invited. So we ask for a floor of 25% in both groups, beside the gap and the ratio.

# %% tags=["nbval-ignore-output"] changes=[["0.25", "0.35"]] slide="One call certifies a gap, a ratio and a floor"
options = {"max_bound": 0.05, "encoder": "score", "progress": False}
best = fk.tune(this_year, min_ratio=0.8, at_least={"selection_rate": 0.25}, **options)
print(*best.targets, sep="\n")

# %% [markdown]
# What do the two further promises cost? We compare the winner with the one for the gap alone, and with a fair tree that also has a small gap.

# %% alt="Acceptance rate, true-positive rate and precision of women and men under four models. The fair tree invites very few people. The gap alone lowers the men's rate. With all three targets both groups are invited at above 25%, and precision among women is lowest." slide="The floor lifts both groups, and precision pays for it"
gap_only, rows = fk.tune(this_year, **options), best.untouched
searched = this_year.take(~this_year.X.index.isin(rows.X.index))
tree = fk.FairTree(gamma=0.97).fit(searched.X, searched.y, sensitive_features=searched.s)
rates = {
    "no encoder": best.comparison.rates.loc["no encoder"],
    "fair tree": fk.metrics.by_group(rows.y, tree.predict(rows.X), sensitive_features=rows.s),
    "gap alone": gap_only.comparison.rates.loc["with encoder"],
    "all three": best.comparison.rates.loc["with encoder"],
}
who_pays(pd.concat(rates))

# %% tags=["nbval-ignore-output"]
for name, each in {"gap alone": gap_only, "all three": best}.items():
    print(f"{name}: accuracy {each.accuracy:.3f}")

# %% [markdown]
# The row "fair tree" levels down. "Gap alone" invites more women, and fewer men than before. With "all three", the men are invited about as often as with no encoder, and the women as often as they. That costs a few more points of accuracy. The last panel shows who pays: well under half of the invited women do earn well.
# If an invitation costs them a wasted day, that may be a fair price. If it were a loan, it might not be. Afterwards, raise the floor to 0.35 and watch that panel.

# %% tags=["claims"]
free, levelled, alone, three = (each["selection_rate"] for each in rates.values())
assert len(best.targets) == 3 and all(target.met for target in best.targets)
assert 0.23 < free["Male"] < 0.27 and (levelled < free).all() and np.ptp(levelled) < 0.05
assert alone["Female"] > free["Female"] and alone["Male"] < free["Male"] and np.ptp(three) < 0.03
assert abs(three["Male"] - free["Male"]) < 0.035
assert 0.01 < gap_only.accuracy - best.accuracy < 0.06
assert rates["all three"]["precision"]["Female"] < 0.45

# %% [markdown]
# ## 4. The population drifts (20 minutes)
#
# A certificate is about the population that its rows were drawn from. When that population changes, which is called **drift** or **distribution shift**, the encoder goes on deciding and nothing warns us. Only new rows, with their groups, can tell.
#
# <!-- slide: A check has three verdicts, not two -->
#
# | Verdict | On the new rows |
# | --- | --- |
# | holds | the upper limit on TV is at most the target |
# | broken | a lower limit on TV is above the target |
# | undecided | neither |
#
# <!-- notes -->
#
# The upper limit is a new certificate. The lower limit is harder, because the sample's TV is the gap of whichever set of cells *looks* worst, and so it tends to be too high. That set is not fixed beforehand.
#
# <!-- slide: For a lower limit, all sets of cells share ε -->
#
# Of the $2^k$ sets of cells, two always have the gap 0. Give each of the others $\varepsilon/(2^k - 2)$, and let $d$ be the direct margin at that level. Then, except with probability $\varepsilon$, no set's gap in the sample is more than $d$ too high, and
#
# $$\mathrm{TV} \;\ge\; \widehat{\mathrm{TV}} - d$$
#
# <!-- notes -->
#
# The two limits need not share $\varepsilon$. The target is either met or missed, so only one of the two verdicts can be wrong.
#
# ### Exercise 4 (practice): give a verdict
#
# `counts` has the new rows, by cell and group. You may call `bounds.total_variation`, `bounds.direct_bound(counts, epsilon)` and `bounds.direct_margin(n_0, n_1, epsilon)`.


# %%
def verdict(counts, target, epsilon):
    """One of "holds", "broken" and "undecided"."""
    ### BEGIN SOLUTION
    if bounds.direct_bound(counts, epsilon) <= target:
        return "holds"
    n_0, n_1 = counts.sum(axis=0)
    d = bounds.direct_margin(n_0, n_1, epsilon / (2 ** len(counts) - 2))
    return "broken" if bounds.total_variation(counts) - d > target else "undecided"
    ### END SOLUTION


# %%
check("23.verdict", verdict)

# %% [markdown]
# In the explorer a made-up encoder is checked every quarter, while its true gap grows. Each upright line runs from a check's lower limit to its upper one. **Try** fewer rows, and then no growth at all.

# %% alt="Eight quarterly checks of a gap that grows from 0.01 to above 0.11, against a target of 0.05. The first checks hold, the middle ones are undecided, and the last ones are broken." slide="The promise fails some time before a check can prove it"
quarters = explore("23.drift")
quarters

# %% [markdown]
# **Notice** that the line "true gap" crosses the target well before the first "broken". With 300 rows, nearly every check is undecided, whether the gap grows or not. So "undecided" is no pass: a recruiter who waits for "broken" can avoid it by collecting few rows.
#
# `fk.recheck` gives such a verdict for every target, with exact limits. Here are next year's applicants as they are, and after each of the two changes.

# %% tags=["nbval-ignore-output"] slide="Only a change within a group breaks the certificate"
lot = np.random.default_rng(0).random(len(next_year))
is_man, over_30 = next_year.s == "Male", next_year.X["age"] > 30
futures = {
    "no change": next_year,
    "half of the men stay away": next_year.take(~(is_man & (lot < 0.5))),
    "80% of women over 30 stay away": next_year.take(~(~is_man & over_30 & (lot < 0.8))),
}
checks = {name: fk.recheck(best, people) for name, people in futures.items()}
pd.DataFrame({name: {f.name: f.verdict for f in c.findings} for name, c in checks.items()}).T

# %% [markdown]
# It is the second change. All three promises are made of the shares $p_s(i)$, each taken *within* a group, so the groups' sizes do not matter. But young women are seldom invited, and when the older ones stay away, the women's shares move. Here are the figures behind the last row.

# %% tags=["nbval-ignore-output"]
print(*checks["80% of women over 30 stay away"].findings, sep="\n")

# %% [markdown]
# Nobody changed the encoder, and the proof was sound. The certificate has expired. The recruiter must fit and certify again, on recent rows. For a saved encoder and a file, [`fairkit recheck`](../docs/checking.md#recheck) does the same check.

# %% tags=["claims"]
same, fewer_men, younger = checks.values()
assert "broken" not in (same.verdict, fewer_men.verdict) and younger.verdict == "broken"
assert abs(same.findings[0].estimate - fewer_men.findings[0].estimate) < 0.015
usual, few = (
    {line.get_label(): line.get_xdata() for line in quarters.figure(rows=n).axes[0].lines}
    for n in (10_000, 300)
)
assert usual["broken"].min() >= 6 and len(usual["holds"]) > 0 and len(few["undecided"]) >= 7
invited = best.encoder.predict(next_year.X)
assert invited[~is_man & ~over_30].mean() < invited[~is_man & over_30].mean() / 2

# %% [markdown]
# ## 5. Checking again and again (10 minutes, optional)
#
# Each check may err with probability $\varepsilon$, and those chances add up. Suppose that the women's true rate is 24.9%, just under the floor. The recruiter adds 500 women to a file every month, and tests the whole file until it says "holds". We simulate 1,000 such recruiters for two years.

# %% slide="Look often enough, and a missed floor passes"
months = np.arange(1, 25)
so_far = np.random.default_rng(0).binomial(500, 0.249, (1000, 24)).cumsum(axis=1)
budgets = {
    "ε every month": 0.05,
    "ε / 24": 0.05 / 24,
    "ε / (j (j + 1))": 0.05 / months / (months + 1),
}
ever = {}
for name, levels in budgets.items():
    each_month = zip(so_far.T, 500 * months, np.broadcast_to(levels, 24), strict=True)
    lows = np.array([bounds.clopper_pearson(m, n, 2 * level)[0] for m, n, level in each_month])
    ever[name] = (lows >= 0.25).any(axis=0).mean()
    print(f"{name}: {ever[name]:.1%} are told that it holds")

# %% [markdown]
# With the whole of $\varepsilon$ every month, about three times the permitted 5% get a false "holds". If the 24 checks are planned beforehand, Bonferroni's $\varepsilon/24$ mends that: pass `checks=24` to `fk.recheck`. If there is no last check, give the $j$-th one $\varepsilon / \big(j\,(j+1)\big)$.
#
# ### Exercise 5 (practice): a budget that never runs out
#
# With that rule and $\varepsilon = 0.05$, how much have the first nine checks spent together? Find a way that needs no calculator, and it will show you why the total never exceeds $\varepsilon$.

# %%
spent = 0.05 * (1 - 1 / 10)  # SOLUTION

# %%
check("23.budget", spent)

# %% tags=["claims"]
unshared, planned, endless = ever.values()
assert 0.125 < unshared < 0.18 and planned < 0.05 and endless < 0.05

# %% [markdown]
# ## Open question
#
# <!-- slide: Open question: what is owed while a check is undecided? -->
#
# For three quarters the checks say "undecided", and then "broken". What does the recruiter owe to the women who were refused in those quarters? Who should have to prove what?
#
# <!-- notes -->
#
# And suppose that the older women stayed away *because* they had heard how the recruiter decides. Would a new encoder, certified on those who still apply, have mended anything?
#
# ## Summary
#
# <!-- slide: Summary: a ratio and a floor need certificates of their own -->
#
# - No classifier on the cells has a lower ratio than the worst cell. Only that cell's limit has to hold.
# - A floor guards against levelling down. Targets that must all pass need not share $\varepsilon$.
#
# <!-- slide: Summary: a certificate expires when a group changes -->
#
# - A change within a group can break a certificate. A change in the groups' sizes cannot.
# - A check says "holds", "broken" or "undecided". Repeated checks share $\varepsilon$.

# %% [markdown]
# ## Check yourself

# %% [markdown] tags=["question"]
# An encoder's gap is certified at 0.03. Does every model on its cells meet the four-fifths rule?
#
# - [ ] Yes, since the ratio is then at least 0.97.
#   > That holds only if nearly everybody is accepted. Rates of 1% and 4% have this gap too.
# - [ ] Yes, provided that the encoder's own decision does.
#   > Another model may accept a single small cell, whose ratio is far lower.
# - [x] Not necessarily: it depends on the worst cell.
#   > A small cell adds little to TV, whatever its ratio is.

# %% [markdown] tags=["question"]
# `tune` has five finalists and three targets. At which level is each target of each finalist tested?
#
# - [x] ε / 5.
#   > Any one finalist may be handed over, so they share ε. All targets must pass, so those do not.
# - [ ] ε / 15, since there are fifteen tests.
#   > That is valid, but wasteful. A bad finalist passes only if the test of one target that it truly misses errs.
# - [ ] ε / 3.
#   > It is the other way round. Choosing among finalists gives five chances of a false pass.

# %% [markdown] tags=["question"]
# A check on 400 new applicants measures a gap of 0.07 against a target of 0.05, and says "undecided". What is known?
#
# - [ ] The certificate still holds, as it has not been shown to be broken.
#   > So few rows could hardly show that, even for a much larger gap.
# - [x] Neither that it holds, nor that it is broken.
#   > The limits lie on both sides of the target. More rows may decide.
# - [ ] It is broken, since 0.07 is above 0.05.
#   > With 400 rows, chance alone often gives such a gap.

# %% [markdown]
# ## Notation
#
# | Symbol | Meaning |
# | --- | --- |
# | $p_s(i)$, $p_s(B)$ | the share of group $s$ in cell $i$, and in a set $B$ of cells |
# | WR | the worst ratio of two groups' shares in any cell |
# | $\widehat{\mathrm{TV}}$, $d$ | the TV of a sample, and a margin |
# | $k$, $j$ | the number of cells, and the number of a check |
# | $\varepsilon$ | the failure probability |
#
# ## What this does not promise
#
# - The *targets* hold together. Each printed limit holds only on its own, so quote the targets.
# - A floor holds for the encoder's own decision, and for a group as a whole. Some people who were invited before are now refused.
# - "Holds" is about the population that was sampled, and says nothing of next quarter's. A target for precision or accuracy can also break when only the labels drift.
# - A ratio of 0.8 does not make a decision lawful. This encoder reads race, marital status and native country, and estimates sex: see [lesson 21](21_law.ipynb).
# - Our drift was made by leaving rows out. Real drift is seldom so plain.
#
# ## Further reading
#
# - Watkins, McKenna and Chen, [*The four-fifths rule is not disparate impact*](https://arxiv.org/abs/2202.09519), 2022: what is lost when a rule of thumb becomes a metric.
# - Mittelstadt, Wachter and Russell, [*The Unfairness of Fair Machine Learning: Levelling Down and Strict Egalitarianism by Default*](https://arxiv.org/abs/2302.02404), 2023: the case for floors.
# - Chen, Raab and others, [*Fairness Transferability Subject to Bounded Distribution Shift*](https://arxiv.org/abs/2206.00129), NeurIPS 2022: how far a gap can move under a shift of limited size.
# - [The method](../docs/method.md): these proofs for any number of groups.
