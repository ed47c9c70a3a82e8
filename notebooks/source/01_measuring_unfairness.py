# %% [markdown]
# # 01 · Measuring unfairness
#
# Ten women and ten men apply for a loan. The bank accepts two of the women and five of the men. A journalist calls that unfair.
# The bank replies that more of the men would have repaid, and that its model is never told anybody's sex.
# **Who is right, and what would you count to find out?**
#
# **Predict.** A model sees a person's age, job, education and family status, but not their sex. How often could it guess the sex anyway:
# 55%, 70% or 85% of the time?
#
# **Goals.** By the end you can
#
# - compute three measures of unfairness, and say whose harm each one counts;
# - show that hiding the sensitive column does not hide the group;
# - explain why a useful model usually cannot be fair in all three senses.
#
# **Before you start.** Python, pandas, and conditional probability: $P(A \mid B)$ is the share of $A$ among $B$.
#
# **Time.** About 55 minutes.

# %%
import numpy as np
import pandas as pd

import fairkit as fk
from fairkit import metrics
from fairkit.course import check, explore, set_up
from fairkit.plots import rates

set_up()

# %% [markdown]
# ## 1. Twenty applicants, three questions (15 minutes)
#
# Each person has a **group** $s$ (0 for women, 1 for men), a true **label** $y$ (1 if they would repay), and gets a **decision** $\hat y$
# (1 if accepted). A **classifier** is any rule that makes the decisions.

# %%
s = np.repeat([0, 1], 10)
y = np.array([1, 1, 0, 0, 0, 0, 0, 0, 0, 0] + [1, 1, 1, 1, 0, 0, 0, 0, 0, 0])
decision = np.array([1, 0, 1, 0, 0, 0, 0, 0, 0, 0] + [1, 1, 1, 0, 1, 1, 0, 0, 0, 0])

group = np.where(s, "Male", "Female")
outcome = [np.where(y, "would repay", "would not"), np.where(decision, "accepted", "refused")]
pd.crosstab(group, outcome, rownames=["group"], colnames=["label", "decision"])

# %% [markdown]
# The journalist asks: **do the groups get loans equally often?** If they do, the classifier has **demographic parity**. The distance from that
# is the parity **gap**, written $\Delta$:
#
# $$\Delta_\text{parity} = \big|\, P(\hat y = 1 \mid s = 0) - P(\hat y = 1 \mid s = 1) \,\big|$$
#
# ### Exercise 1 (recall): parity by hand
#
# What is the bank's parity gap, as a share from 0 to 1?

# %%
gap_by_hand = abs(2 / 10 - 5 / 10)  # SOLUTION

# %%
check("01.by_hand", gap_by_hand)

# %% [markdown]
# ### Exercise 2 (practice): parity in code
#
# The three arguments are NumPy arrays of zeros and ones, like those above. You may not need them all.


# %%
def parity_gap(y, decision, s):
    ### BEGIN SOLUTION
    return abs(decision[s == 0].mean() - decision[s == 1].mean())
    ### END SOLUTION


# %%
check("01.parity", parity_gap)

# %% [markdown]
# The bank prefers to compare like with like: **among people who would repay, do the groups get loans equally often?** That share is the
# **true-positive rate** (TPR), and making it equal is **equal opportunity**:
#
# $$\Delta_\text{opportunity} = \big|\, P(\hat y = 1 \mid y = 1, s = 0) - P(\hat y = 1 \mid y = 1, s = 1) \,\big|$$
#
# A debt counsellor adds that a loan can harm somebody who cannot repay it. The share of *those* people who are accepted is the
# **false-positive rate** (FPR). **Equalized odds** asks for both rates to be equal, and its gap is the larger of the two differences:
#
# $$\Delta_\text{odds} = \max\big(\, |\mathrm{TPR}_0 - \mathrm{TPR}_1|,\; |\mathrm{FPR}_0 - \mathrm{FPR}_1| \,\big)$$

# %%
rates.acceptance(y, decision, group)

# %% [markdown]
# These three gaps are called fairness **metrics**, and each pair of bars shows one of their comparisons. The middle pair undoes the bank's defence: it accepts one of the two women who would repay, and three of the four men.
#
# ### Exercise 3 (practice): equal opportunity


# %%
def opportunity_gap(y, decision, s):
    ### BEGIN SOLUTION
    tpr = [decision[(y == 1) & (s == group)].mean() for group in (0, 1)]
    return abs(tpr[0] - tpr[1])
    ### END SOLUTION


# %%
check("01.opportunity", opportunity_gap)

# %% [markdown]
# ### Exercise 4 (practice): equalized odds


# %%
def odds_gap(y, decision, s):
    ### BEGIN SOLUTION
    def rate(label, group):
        return decision[(y == label) & (s == group)].mean()

    return max(abs(rate(label, 0) - rate(label, 1)) for label in (0, 1))
    ### END SOLUTION


# %%
check("01.odds", odds_gap)

# %% [markdown]
# ## 2. Two real data sets, and their flaws (5 minutes)
#
# **Adult** comes from a US survey of 1994, and its label is an income over 50,000 dollars. **German credit** describes loans of the 1970s, and its label is a good
# credit. The share of a group that has label 1 is its **label rate**, $r_s$.

# %%
adult, german = fk.load("adult"), fk.load("german")
by_group = {
    data.name: data.y.groupby(data.s, observed=True).agg(["size", "mean"])
    for data in (adult, german)
}
pd.concat(by_group).set_axis(["people", "label rate"], axis=1)

# %% [markdown]
# Both are standard in research, and both are flawed. Read the datasheets ([Adult](../data/adult.md), [German](../data/german.md)) before you trust a result.
#
# - Adult's label records who *was paid* well, which is not who deserved to be. A perfect predictor of it repeats the pay gap of 1994.
# - Everybody in German was granted a loan. We know nothing of those who were refused.
# - German has no column for sex. It is read from a code that, by a later correction, mixes women and men. `fk.load("german", sensitive="age")` is safer.
#
# ## 3. Three ordinary models (5 minutes)
#
# You need not know how they work. We train each on one part of the rows, and measure on the **held-out** rest. `numeric_features` scales the numbers, and gives each category a column of zeros and ones.

# %%
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from fairkit.datasets import numeric_features

models = {
    "logistic regression": LogisticRegression(max_iter=500),
    "random forest": RandomForestClassifier(40, min_samples_leaf=3, random_state=0),
    "support vector machine": LinearSVC(),
}

# %% [markdown]
# For each model we report its accuracy and the library's three gaps.


# %%
def report(model, split):
    pipeline = make_pipeline(numeric_features(), model).fit(split.train.X, split.train.y)
    y, s, decision = split.held_out.y, split.held_out.s, pipeline.predict(split.held_out.X)
    gaps = {name: metrics.gap(name, y, decision, sensitive_features=s) for name in metrics.METRICS}
    return {"accuracy": np.mean(decision == y), **gaps}


splits = {data.name: data.split() for data in (adult, german)}
baselines = {(d, m): report(models[m], splits[d]) for d in splits for m in models}
pd.DataFrame(baselines).T.round(2)

# %% [markdown]
# On Adult, all three models have nearly the same parity gap, about 0.18. The unfairness is in the data, so switching models will not remove it.
# German's gaps are smaller, but they rest on 370 held-out people, and [lesson 03](03_confidence_bounds.ipynb) shows how little that is.

# %% tags=["claims"]
assert all(abs(baselines["adult", m]["demographic_parity"] - 0.18) < 0.01 for m in models)
assert all(baselines["german", m]["demographic_parity"] < 0.1 for m in models)
assert len(splits["german"].held_out) == 370

# %% [markdown]
# ## 4. The column is gone, the group is not (10 minutes)
#
# None of those models saw the sex. A feature that gives the group away is called a **proxy**. To look for proxies, train a model to predict the group itself.
#
# Two thirds of these people are men, so always saying "man" already has an accuracy of about two thirds. We therefore also report the **balanced accuracy**: the
# share of women guessed rightly and the share of men guessed rightly, averaged. For any blind guess it is 0.5.


# %%
def guess_the_group(split, without=()):
    guesser = LogisticRegression(max_iter=500, class_weight="balanced")
    X = split.train.X.drop(columns=list(without))
    guess = (
        make_pipeline(numeric_features(), guesser).fit(X, split.train.s).predict(split.held_out.X)
    )
    truth = split.held_out.s
    return {
        'accuracy of always "Male"': np.mean(truth == "Male"),
        "accuracy": np.mean(truth == guess),
        "balanced accuracy": metrics.balanced_accuracy(truth, guess),
    }


guessed = pd.DataFrame({name: guess_the_group(split) for name, split in splits.items()}).T
guessed.round(2)

# %% [markdown]
# On Adult the answer to the prediction is about 85%. On German the same guesser finds only a trace: its balanced accuracy is nearer to a blind guess than to certainty,
# and it is right less often than the constant "Male". How much a table leaks has to be measured.
#
# Adult's most blatant proxy is `relationship`, whose values include Husband and Wife. So why not drop the proxies, one after another?

# %%
proxies = ["relationship", "marital-status", "occupation"]
dropped = {", ".join(proxies[:n]): guess_the_group(splits["adult"], proxies[:n]) for n in (1, 2, 3)}
still_guessed = pd.DataFrame(dropped).T["balanced accuracy"].rename_axis("without")
still_guessed.round(2).to_frame()

# %% [markdown]
# Three useful columns are gone, and the guesser is weaker, but still not blind. What is left of the group is spread over the other columns.

# %% tags=["claims"]
assert abs(guessed.loc["adult", "accuracy"] - 0.85) < 0.03
assert guessed.loc["german", "accuracy"] < guessed.loc["german", 'accuracy of always "Male"']
assert 0.5 < guessed.loc["german", "balanced accuracy"] < 0.66
assert still_guessed.is_monotonic_decreasing and still_guessed.min() > 0.6

# %% [markdown]
# ## 5. A hundred thresholds (10 minutes)
#
# Logistic regression gives each person a **score** from 0 to 1, and accepts them if it reaches a **threshold**, normally 0.5. Perhaps another threshold is fair?
# **Try** to find one at which all three pairs of bars are level.

# %%
explore("01.threshold")

# %% [markdown]
# **Notice** that they are level only at the very ends, where everybody or nobody is accepted. Let us sweep 100 thresholds, to be sure.

# %%
train, held_out = splits["adult"].train, splits["adult"].held_out
logistic = make_pipeline(numeric_features(), LogisticRegression(max_iter=500)).fit(train.X, train.y)
score = logistic.predict_proba(held_out.X)[:, 1]


def measure(decision):
    y, s = held_out.y, held_out.s
    gaps = {name: metrics.gap(name, y, decision, sensitive_features=s) for name in metrics.METRICS}
    return {"accuracy": np.mean(decision == y), **gaps}


sweep = pd.DataFrame({cut: measure((score >= cut) * 1) for cut in np.linspace(0, 1, 100)}).T
sweep.plot(xlabel="threshold", ylabel="accuracy, or gap", style=["-", "--", ":", "-."])

# %% [markdown]
# Accuracy peaks near a threshold of 0.5, where the parity gap is large. The gaps vanish only as the accuracy sinks towards 0.76 (accept nobody) or 0.24 (accept everybody).
# Remember this: **a constant classifier is perfectly fair**, so a gap means nothing without the accuracy beside it.

# %% tags=["claims"]
assert abs(sweep.accuracy.idxmax() - 0.5) < 0.1
assert sweep.demographic_parity[sweep.accuracy.idxmax()] > 0.14
assert sweep.accuracy.iloc[[0, -1]].round(2).tolist() == [0.24, 0.76]
assert sweep.accuracy[sweep.demographic_parity < 0.02].max() < 0.8

# %% [markdown]
# ### Exercise 5 (hard): the best fair threshold
#
# A threshold accepts the people with `score >= threshold`. Consider *every* possible threshold, not just a grid.


# %%
def best_fair_accuracy(score, y, s, limit):
    """The highest accuracy of any threshold whose parity gap is at most `limit`."""
    ### BEGIN SOLUTION
    options = [score >= threshold for threshold in [*score, np.inf]]
    allowed = [d for d in options if abs(d[s == 0].mean() - d[s == 1].mean()) <= limit]
    return max(np.mean(d == y) for d in allowed)
    ### END SOLUTION


# %%
check("01.threshold", best_fair_accuracy)

# %% [markdown]
# ## 6. Why the metrics conflict (10 minutes)
#
# Was that the fault of our model? Suppose that a better one had perfectly equal odds: one TPR and one FPR for both groups.
#
# **Step 1.** In group $s$, a share $r_s$ has label 1 and is accepted at the rate TPR. The rest are accepted at the rate FPR:
#
# $$P(\hat y = 1 \mid s) = r_s \cdot \mathrm{TPR} + (1 - r_s) \cdot \mathrm{FPR} = \mathrm{FPR} + r_s\,(\mathrm{TPR} - \mathrm{FPR})$$
#
# **Step 2.** Subtract one group's rate from the other's. The lone FPR cancels:
#
# $$\Delta_\text{parity} = |r_0 - r_1| \cdot |\mathrm{TPR} - \mathrm{FPR}|$$
#
# **Try** to bring the parity gap to 0. There are two ways.

# %%
explore("01.conflict")

# %% [markdown]
# **Notice** what they are. Either the label rates are equal, which is a fact about the world and not ours to choose. Or TPR equals FPR, and then the decisions have nothing to do
# with the label. When label rates differ, no useful classifier has both parity and equal odds. You have to choose, and the choice is about values.
#
# ### Exercise 6 (practice): the gap that cannot be avoided
#
# The label rates are 0.1 and 0.3, close to those in Adult. A classifier has a TPR of 0.8 and an FPR of 0.1 in both groups. What is its parity gap?

# %%
unavoidable = (0.3 - 0.1) * (0.8 - 0.1)  # SOLUTION

# %%
check("01.conflict", unavoidable)

# %% [markdown]
# ## Open question
#
# Opportunity and odds trust the label, and parity does not. Which would you choose for a cancer screening, and which for shortlisting job applicants, where the label is
# "was hired in the past"? In each case, who is harmed by an error, and who produced the labels?
#
# ## Summary
#
# - Each metric compares the groups' acceptance rates: among everybody (parity), among label 1 (opportunity), or within each label (odds).
# - Proxies carry the group into a model that never sees it, and dropping columns does not get rid of them.
# - A constant classifier has no gap, so always report accuracy too.
# - With different label rates, parity and equal odds exclude each other.
#
# ## Notation
#
# | Symbol | Meaning |
# | --- | --- |
# | $s$, $y$, $\hat y$ | a person's group, true label and decision |
# | $\Delta$ | a gap between groups; without a subscript, the parity gap |
# | TPR, FPR | the share accepted among people with label 1, and with label 0 |
# | $r_s$ | the label rate of group $s$ |
#
# ## What this does not promise
#
# - A small gap between women and men can hide a large one between, say, young women and everybody else.
# - These metrics compare groups. Two nearly identical people may still get different decisions.
# - A measured gap belongs to one model on one sample. The next lesson finds a limit for all models at once.
#
# ## Further reading
#
# - Hardt, Price and Srebro, *Equality of Opportunity in Supervised Learning*, NeurIPS 2016: opportunity and odds.
# - Ding, Hardt, Miller and Schmidt, *Retiring Adult*, NeurIPS 2021: what is wrong with Adult.
# - Barocas, Hardt and Narayanan, *Fairness and Machine Learning*, MIT Press, 2023: the metrics, and the arguments behind them.
