# %% [markdown]
# # 14 · Capstone: your own model, tuned and certified
#
# <!-- slide: How much accuracy survives two certified limits? -->
#
# A lender wants to find people with high incomes, with a model of its own. Its regulator has set two limits, which must *provably* hold. The acceptance rates of women
# and men may differ by at most 5 points, and each must be at least 10%. **How good a model can the lender still have, and who pays?**
#
# <!-- slide: Predict: how accurate is the certified model? -->
#
# On the Adult census data, refusing everybody is right 76% of the time. A good model is right 87% of the time, with a gap of 17 or 18 points.
#
# **Predict.** Will the certified model be nearer to 77%, 81% or 85% accurate?
#
# <!-- notes -->
#
# **Goals.** By the end you can
#
# - derive the most accurate classifier for a given gap, and train any model towards it;
# - let Bayesian optimisation tune that model under constraints, and certify the winner validly;
# - say who pays for the limits, and when the search is worth its time.
#
# **Before you start.** The rates of [lesson 01](01_measuring_unfairness.ipynb), the direct bound and cherry-picking from [lesson 09](09_tighter_certificates.ipynb), and fronts from [lesson 10](10_pareto_and_hypervolume.ipynb).
# We use qNEHVI, the Bayesian optimisation of [lesson 12](12_ehvi.ipynb), but you need not know how it works.
#
# **Time.** About 85 minutes, of which the core takes 60.

# %%
import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

import fairkit as fk
from fairkit import bounds
from fairkit.course import check, explore, set_up
from fairkit.course.examples import tuned_model
from fairkit.mobo import Integer, Real
from fairkit.plots import diagrams
from fairkit.plots.who_pays import who_pays

set_up()

# %% [markdown]
# ## 1. A penalty on the gap (22 minutes)
#
# Here are 100 applicants in four jobs, half of them women (group $s = 0$) and half men ($s = 1$). The job is the only feature $x$ that the lender sees. Write $\eta(x)$, "eta", for the probability that
# a person with the features $x$ has a high income, and $e(x)$ for the probability that they are a man.

# %% slide="In each job, η is the share of high incomes, and e the share of men"
jobs = pd.DataFrame(
    {"women": [5, 2, 13, 30], "men": [15, 18, 2, 15], "eta": [0.9, 0.6, 0.45, 0.1]},
    index=["manager", "foreman", "nurse", "clerk"],
)
jobs["people"] = jobs["women"] + jobs["men"]
jobs["e"] = jobs["men"] / jobs["people"]
jobs

# %% [markdown]
# The most accurate classifier accepts whoever has $\eta > \tfrac12$: managers and foremen. That is 33 of the 50 men and 7 of the 50 women, a gap of 0.52.
# Which decisions should we change to close it? Those where accepting and refusing are almost equally often right, *and* that move the gap a lot. Let us measure both.
#
# **Step 1: accuracy.** Refusing a person is right with probability $1 - \eta$, and accepting them with probability $\eta$. So accepting one of $n$ people adds $(2\eta - 1)/n$ to the accuracy.
#
# **Step 2: the gap.** We keep its sign: the **signed gap** $D$ is the men's acceptance rate minus the women's. Write $q(s)$ for the **group share**, the share of everybody who is in group $s$. Then $n$ people include $n\,q(1)$ men. An accepted person is a man with probability $e$,
# so in expectation they raise the men's rate by $e / (n\,q(1))$. Likewise they raise the women's rate by $(1 - e) / (n\,q(0))$.
#
# <!-- slide: Accepting one person moves the gap by u / n -->
#
# Accepting a person changes the signed gap $D$ by $u / n$, where
#
# $$u(x) = \frac{e(x)}{q(1)} - \frac{1 - e(x)}{q(0)}$$
#
# is their **contribution to the gap**. It is positive where men are over-represented, and negative where women are.
#
# <!-- notes -->
#
# For a manager, $u = 0.75/0.5 - 0.25/0.5 = 1$. Write a classifier as $g(x)$, which is 1 for the accepted and 0 for the rest. Adding up over the accepted, its signed gap $D$ is the mean of $u \cdot g$ over everybody.
#
# <!-- slide: Replace the limit on the gap by a penalty -->
#
# **Step 3: a penalty.** A limit on $D$ ties all the decisions together, since whether we can afford one depends on the others. A penalty does not. So choose a number $\lambda \ge 0$, and maximise $\text{accuracy} - 2\lambda D$.
# The weight $\lambda$ is called a **Lagrange multiplier**.
#
# <!-- notes -->
#
# The 2 is only there to cancel in the next line.
#
# <!-- slide: With a penalty on the gap, each person is decided alone -->
#
# Accepting a person changes $\text{accuracy} - 2\lambda D$ by $\big((2\eta - 1) - 2\lambda u\big)/n$, whatever we do with the others. So accept just when that is positive:
#
# $$\boxed{\eta(x) - \lambda\, u(x) \;>\; \tfrac12}$$
#
# <!-- notes -->
#
# **Step 4: nothing does better.** Suppose that another classifier were more accurate than this one, with a signed gap no larger. Then its $\text{accuracy} - 2\lambda D$ would be higher, but ours is the maximum. So the boxed rule is the most accurate classifier for the signed gap that it has.
#
# ### Exercise 1 (recall): which decision changes first?
#
# At $\lambda = 0$ the nurses are refused and the foremen are accepted. Above which $\lambda$ are the nurses accepted, and above which are the foremen refused? Give the two numbers as a pair, nurses first, to three decimals.

# %%
switches = (0.05 / (22 / 15), 0.1 / 1.6)  # SOLUTION

# %%
check("14.switches", switches)

# %% [markdown]
# Here is the rule at three values of $\lambda$.

# %% slide="A larger multiplier gives up accuracy for a smaller gap"
jobs["u"] = jobs["e"] / 0.5 - (1 - jobs["e"]) / 0.5
for multiplier in (0, 0.05, 0.1):
    accept = jobs["eta"] - multiplier * jobs["u"] > 0.5
    right = np.where(accept, jobs["eta"], 1 - jobs["eta"])
    accuracy = np.average(right, weights=jobs["people"])
    gap = np.average(jobs["u"] * accept, weights=jobs["people"])
    accepted = ", ".join(jobs.index[accept])
    print(f"λ = {multiplier:.2f}: accuracy {accuracy:.4f}, gap {gap:+.2f}, accepts {accepted}")

# %% [markdown]
# First the nurses come in, and then the foremen go out. The gap falls from 0.52 to almost nothing, for 5.5 points of accuracy. Men are over-represented among the managers too, but they stay: refusing them would cost far more.
#
# With four jobs the gap moves in jumps. For a limit that lies between two of these gaps, another classifier may therefore be more accurate than any that the rule gives. With many different scores, the jumps are tiny.
#
# In real data nobody tells us $\eta$ and $e$. `fk.ScoreEncoder` estimates both with **gradient boosting**, a model that adds up many small trees, each fitted to the errors of those before ([primer A](A_machine_learning.ipynb)).

# %%
adult = fk.load("adult")
split = adult.split()
train = split.train
encoder = fk.ScoreEncoder(max_cells=2).fit(train.X, train.y, sensitive_features=train.s)

# %% [markdown]
# The explorer applies the boxed rule to those estimates. Each mark is a held-out person, and those above the line are accepted. **Try** to close the gap by raising $\lambda$. Watch who crosses the line.

# %% alt="Held-out people by their contribution u to the gap and their estimated chance of a high income. Women lie to the left and men to the right, with a dense upright stripe at each end. At a multiplier of 0 the accepting line is level, with accuracy 0.87 and a gap of 0.18." slide="The multiplier tilts the line above which people are accepted"
explore("14.price", encoder=encoder, split=split)

# %% [markdown]
# **Notice** that the line turns. The $\eta$ that it takes to be accepted falls for people who seem to be women, and rises for people who seem to be men. Near $\lambda = 0.13$ the gap is gone, for less than three points of accuracy. Beyond that it opens the other way.
# The two upright stripes are people whose sex the models are sure of, although it is not among the features. We will come back to them.

# %% tags=["claims"]
from fairkit.experiments.fare.measures import measure

scores = encoder.tree_inputs(split.held_out.X)
at = {
    value: measure(scores.p_y - value * scores.u[0] > 0.5, split.held_out)
    for value in (0, 0.13, 0.25)
}
assert round(at[0]["accuracy"], 2) == 0.87 and 0.17 < at[0]["gap"] < 0.19
assert at[0.13]["gap"] < 0.015 < at[0.25]["gap"] and at[0]["accuracy"] - at[0.13]["accuracy"] < 0.03
assert round(1 - adult.y.mean(), 2) == 0.76
assert np.isclose(np.average(jobs["u"] * [1, 1, 0, 0], weights=jobs["people"]), (33 - 7) / 50)
assert list(jobs.index[accept]) == ["manager", "nurse"] and abs(gap) < 0.03
assert np.isclose(np.average([0.9, 0.6, 0.55, 0.9], weights=jobs["people"]) - accuracy, 0.055)

# %% [markdown]
# ## 2. A model of your own (9 minutes)
#
# The lender already has a learning algorithm that it trusts. Can that learn the boxed rule, in one fit? In the *training* rows we know each person's label $y$ and group $s$, so we put those in place of $\eta$ and $e$. Then $u$ is $1/q(1)$ for a man and $-1/q(0)$ for a woman.
#
# <!-- slide: Any model that takes weights can learn the boxed rule -->
#
# Accepting a training row is worth $y - \lambda u - \tfrac12$. Among people with the features $x$, that averages to $\eta - \lambda u(x) - \tfrac12$.
#
# So train on the label "the worth is positive", and weight each row by twice the size of its worth.
#
# <!-- notes -->
#
# A wrong decision on a row loses just the size of its worth. So the classifier with the least weighted error earns the most, as the boxed rule does. The factor 2 makes every weight 1 when $\lambda = 0$.
#
# ### Exercise 2 (practice): a row's label and weight
#
# A third of the training rows are women, and $\lambda = 0.2$. One woman has a *low* income. Which label, 0 or 1, and which weight does her row get? Give a pair.

# %%
her_row = (1, 0.2)  # SOLUTION

# %%
check("14.worth", her_row)

# %% [markdown]
# Here is the lender's model. It takes training rows and hyperparameters, and returns a fitted classifier, which never gets sex as an input. We call $\lambda$ `penalty`. This cell is yours: any classifier that takes `sample_weight` will do. Most need the categories as numbers (`fairkit.datasets.numeric_features`), and each needs its own `SPACE` below.


# %%
def train_model(train, penalty, **settings):
    is_man = train.s == "Male"
    u = np.where(is_man, 1 / is_man.mean(), -1 / (1 - is_man.mean()))
    worth = train.y - penalty * u - 0.5
    model = HistGradientBoostingClassifier(early_stopping=False, random_state=0, **settings)
    return model.fit(train.X, (worth > 0).astype(int), sample_weight=2 * worth.abs())


# %% [markdown]
# Six more hyperparameters say how much the model may learn: `max_iter`, for one, is its number of trees. `Real` and `Integer` give the ranges, and `log=True` tries 0.01 to 0.1 as often as 0.1 to 1.
# A model that learns little needs another penalty than one that learns much, so we tune all seven together.

# %%
SPACE = {
    "penalty": Real(0, 0.3),
    "learning_rate": Real(0.003, 1, log=True),
    "max_iter": Integer(3, 60, log=True),
    "max_leaf_nodes": Integer(2, 128, log=True),
    "min_samples_leaf": Integer(2, 1000, log=True),
    "max_features": Real(0.1, 1),
    "l2_regularization": Real(0.001, 1000, log=True),
}

# %% [markdown]
# ## 3. Search, then certify (15 minutes)
#
# A classifier is an encoder with two cells, "accept" and "refuse", so it can be certified. Finding a good one is a job for the search, each of whose evaluations, or **trials**, fits one model. But that search is adaptive:
# it chooses each trial from the results of the earlier ones. Lesson 09 showed that rows which guide a search cannot certify its result. So `fk.tune` deals the rows into three parts before anything else happens.

# %% alt="All rows as one bar in three parts. Training rows, 45.5%, fit each trial's model. Validation rows, 19.5%, score each trial. Untouched rows, 35%, certify five finalists once, at the end." slide="The rows that certify are hidden from the search"
diagrams.row_split(
    {"training": 0.455, "validation": 0.195, "untouched": 0.35},
    [
        "fit the model of each trial",
        "score each trial",
        "certify five finalists, once, at the end",
    ],
)

# %% [markdown]
# The limits that we must certify are the **targets**, and they are the search's constraints. From the validation rows it predicts what each trial could certify, and it looks for trials that are accurate and have room to spare on every target.
#
# <!-- slide: A shortlist of five is certified once, at ε / 5 -->
#
# The search ends with a **shortlist** of $M = 5$ finalists, from an accurate one that may miss a target to one with much room to spare, since predictions err. Only then are the **untouched rows** read. Each finalist is certified on them at $\varepsilon / M$.
#
# <!-- notes -->
#
# That is the Bonferroni correction of lesson 09. The targets need no shares of their own, as lesson 23 proves. The next cell runs 30 trials, in about fifteen seconds.

# %% tags=["nbval-ignore-output"] changes=[["\"max_bound\": 0.05", "\"max_bound\": 0.10"]] slide="Both papers in one call"
targets = {"max_bound": 0.05, "at_least": {"selection_rate": 0.1}}
best = fk.tune(adult, fit=train_model, space=SPACE, progress=False, **targets)
print(f"accuracy {best.accuracy:.3f}, with the penalty {best.params['penalty']:.2f}")
print(*best.targets, sep="\n")

# %% [markdown]
# Nearest to 85%, then: two or three points below the model that promises nothing. `best.encoder.predict` gives its decisions. Afterwards you may set `"max_bound": 0.10` and run the cells from here down.
#
# In the table of finalists, `search_accuracy` and `predicted_bound` come from the validation rows, and the other figures from the untouched rows. So a finalist that was predicted to miss can pass, and the reverse. `least_selection_rate` is the certified lower limit on each group's acceptance rate.

# %% tags=["nbval-ignore-output"]
shown = ["penalty", "search_accuracy", "predicted_bound", "accuracy", "bound"]
best.shortlist[[*shown, "least_selection_rate", "passed", "chosen"]].round(3)

# %% [markdown]
# Among the finalists that pass, the winner is the one that was most accurate *in the search*. The certificate would survive any choice, but choosing by the accuracy on the untouched rows would cherry-pick that number.
#
# ### Exercise 3 (practice): name the winner
#
# Suppose that the gap is the only target. Refusing everybody meets it, so a finalist must then also be more accurate, on the untouched rows, than a constant answer.
# `shortlist` has the columns `search_accuracy`, `bound` and `accuracy`, as above. `baseline` is the accuracy of a constant answer.


# %%
def winner(shortlist, max_bound, baseline):
    """The index label of the finalist to hand over, or None if there is none."""
    ### BEGIN SOLUTION
    passed = shortlist[(shortlist["bound"] <= max_bound) & (shortlist["accuracy"] > baseline)]
    return None if passed.empty else passed["search_accuracy"].idxmax()
    ### END SOLUTION


# %%
check("14.winner", winner)

# %% [markdown]
# When there is no winner, `tune` raises `TargetMissed`, and says which target failed. Do not answer a miss by trying seeds until one passes: that is cherry-picking again.

# %% tags=["claims"]
assert all(target.met for target in best.targets) and 0.83 < best.accuracy < 0.86
assert best.certificate.candidates == 5 and len(best.untouched) == round(0.35 * len(adult))
assert len(best.front) == 30

# %% [markdown]
# ## 4. Who pays (7 minutes)
#
# An accuracy and a bound do not say what happens to anybody. For that we need three rates of each group. The **acceptance rate** is the share of it that is accepted. The **true-positive rate** is the share accepted among its people with a high income.
# The **precision** is the share with a high income among its accepted people.

# %% alt="Acceptance rate, true-positive rate and precision of women and men under two models. With no limits 8% of women and 25% of men are accepted. The winner accepts about 15% of both, but finds a far larger share of the high-earning women than of such men, and its precision among women is about a half." slide="Closing the parity gap opens two other gaps"
rates = best.comparison.rates
who_pays(rates.rename(index={"with encoder": "the winner", "no encoder": "no limits"}))

# %% [markdown]
# The winner accepts about twice as many women, and fewer men. In the middle panel, a gap in equal opportunity of over 20 points has opened, with the men behind. And only about half of the accepted women earn well, against more than four in five of the men.
# If the label stood for repaying a loan, many of these women would get a debt that they could not repay. The certificate says nothing about either gap.
#
# How does a model without a column for sex do this? It uses **proxies**, features that give the group away. Adult has a blunt one: "relationship" says "Husband" or "Wife". Those were the explorer's two stripes. Change that one word, and ask again.

# %% tags=["nbval-ignore-output"] slide="One word, Wife for Husband, changes the decision"
husbands = best.untouched.X.query("relationship == 'Husband'")
as_wives = husbands.assign(relationship="Wife")

before, after = (best.encoder.predict(people).mean() for people in (husbands, as_wives))
print(f"accepted as husbands: {before:.0%}; the same people as wives: {after:.0%}")

# %% [markdown]
# That one word more than doubles their chances. This is no fault in the code. It is *how* the gap is closed so cheaply, and the boxed rule says so openly. The certificate is about rates in groups, and does not promise that two people who differ only in sex are treated alike.
#
# <!-- slide: A certificate does not make a model lawful -->
#
# A US lender could not use this model. It reads marital status, race and native country, and 12 CFR 1002.6(b) forbids taking those, or sex, into account in judging who gets credit.
#
# <!-- notes -->
#
# [Lesson 21](21_law.ipynb) takes up the law, and [lesson 18](18_readable_rules.ipynb) builds rules in which such a column can be seen and removed.

# %% tags=["claims"]
won, free = rates.loc["with encoder"], rates.loc["no encoder"]
assert np.allclose(free["selection_rate"], [0.08, 0.25], atol=0.01)
assert 1.5 < won["selection_rate"]["Female"] / free["selection_rate"]["Female"] < 2.3
assert won["selection_rate"]["Male"] < free["selection_rate"]["Male"]
assert won["true_positive_rate"]["Female"] - won["true_positive_rate"]["Male"] > 0.2
assert np.allclose(won["precision"], [0.5, 0.86], atol=0.07) and after > 2 * before
assert {"marital-status", "race", "native-country"} <= set(adult.X)
spouses = split.held_out.X["relationship"].isin(["Husband", "Wife"]).to_numpy()
in_stripes = (scores.u[0] < scores.u[0].min() + 0.05) | (scores.u[0] > scores.u[0].max() - 0.05)
assert (spouses == in_stripes).mean() > 0.97

# %% [markdown]
# ## 5. Was the search worth it? (7 minutes)
#
# Random search is the control: the same model, rows and number of trials, with every configuration drawn blindly. A result's `front` lists all its trials, the dominated ones too.

# %% alt="The validation accuracy of 30 trials in order, for qNEHVI and for random search. Most of random search's trials are no better than a constant answer, and hardly any meets the targets. Several of qNEHVI's later trials meet them." slide="The search spends its trials where the targets are met"
try:
    control = fk.tune(
        adult, fit=train_model, space=SPACE, acquisition="random", progress=False, **targets
    )
except fk.TargetMissed as missed:
    control = missed  # It has its trials too.
tuned_model.trials({"qNEHVI": best.front, "random search": control.front})

# %% [markdown]
# Most of random search's trials lie on or below the level row of marks, the accuracy of refusing everybody. The two searches share their first trials, which are random. Then qNEHVI learns to avoid such poor models, and more of its trials are predicted to meet the targets. But only the winner is handed over, and one lucky draw is enough for that.
#
# There is a third way. Section 1 told us which hyperparameter closes the gap. So try 15 evenly spaced penalties, with 60 trees and scikit-learn's defaults for the rest.

# %% tags=["nbval-ignore-output"] slide="Sweeping the one setting that matters does as well or better"
one_setting = {"penalty": Real(0, 0.3), "max_iter": 60}
options = {"acquisition": "grid", "n_trials": 15, "progress": False}
swept = fk.tune(adult, fit=train_model, space=one_setting, **options, **targets)
for name, each in {"qNEHVI": best, "random search": control, "the penalty alone": swept}.items():
    print(f"{name}: {f'{each.accuracy:.3f}' if isinstance(each, fk.Tuned) else 'no winner'}")

# %% [markdown]
# So here the search did not pay. The sweep's winner is at least as accurate, from half the trials, because the defaults are already good and our wide ranges are mostly bad. One run cannot rank qNEHVI and random search, and more splits of Adult would not be new samples: they share their people.
# Over [20 such splits](../docs/tuning.md#does-the-search-pay), with the gap as the only target, qNEHVI's winner beat random search's in 12, which shows no clear lead, but its worst was far better.
# (A lender who picks among these three calls must give each a third of $\varepsilon$.)
#
# <!-- slide: Search over what you do not know -->
#
# | | Sweep by hand | Let the search do it |
# | --- | --- | --- |
# | Hyperparameters that matter | one or two, and you know which | several, or you do not know which |
# | The others | have good defaults | have none that you trust |
# | A trial | takes a moment | takes long |
#
# <!-- notes -->
#
# Whichever finds the finalists, they are certified in the same way. When in doubt, run a cheap control on the validation rows.

# %% tags=["claims"]
useless = [(each.front["accuracy"] < 0.775).mean() for each in (best, control)]
assert useless[0] < useless[1] and useless[1] > 0.5
assert (best.front["margin"] >= 0).sum() > (control.front["margin"] >= 0).sum()
assert swept.accuracy >= best.accuracy - 0.002

# %% [markdown]
# ## 6. Solving for the multiplier (10 minutes, optional)
#
# Where $\eta$ and $u$ have been estimated, the multiplier needs no search, because the gap moves only one way as $\lambda$ grows. That is how `fk.tune(adult, encoder="score")` finds it.
#
# ### Exercise 4 (hard): the smallest multiplier that is enough
#
# `eta` and `u` are arrays with an entry for each person, and group 1 is ahead. Find the smallest $\lambda$ from 0 to 1 at which the signed gap is at most `limit`, to within 0.001. There always is one.


# %%
def smallest_multiplier(eta, u, limit):
    """The smallest λ ≥ 0 whose classifier has a signed gap of at most `limit`."""
    ### BEGIN SOLUTION
    low, high = 0, 1
    for _ in range(30):
        middle = (low + high) / 2
        enough = np.mean(u * (eta - middle * u > 0.5)) <= limit
        low, high = (low, middle) if enough else (middle, high)
    return high
    ### END SOLUTION


# %%
check("14.price", smallest_multiplier)

# %% [markdown]
# A model is too sure about the rows that it has learnt from. So the score encoder also uses **out-of-fold** scores: the training rows are dealt into three parts, and each is scored by models fitted on the other two.
#
# ## 7. What the search predicts, and what 95% means (15 minutes, optional)
#
# <!-- slide: The search steers by a prediction of the bound -->
#
# A trial's **predicted bound** is the TV of the validation rows, plus the margin that we expect the untouched rows to have. It guides the search, and so certifies nothing.
#
# <!-- notes -->
#
# `tune` takes the margin of lesson 09's exact bound. That of the direct bound is easier to write.
#
# ### Exercise 5 (practice): predict a bound
#
# `counts` is a NumPy array that counts the validation rows, with a row for each cell and a column for each group. There are `rows` untouched rows, at which you may not look, not even to count the women.
# `epsilon` is the failure probability of all the `candidates` finalists together. You may call `bounds.total_variation` and `bounds.direct_margin(n_0, n_1, epsilon)`.


# %%
def predicted_bound(counts, rows, epsilon, candidates):
    """The certificate to expect from `rows` untouched rows."""
    ### BEGIN SOLUTION
    n_0, n_1 = rows * counts.sum(axis=0) / counts.sum()
    return bounds.total_variation(counts) + bounds.direct_margin(n_0, n_1, epsilon / candidates)
    ### END SOLUTION


# %%
check("14.predicted", predicted_bound)

# %% [markdown]
# `tune` hands over only models that have passed. It is tempting to conclude that 95% of the models that it hands over have a true bound. That is not what was proved.
#
# <!-- slide: The 95% counts all calls, not only those that pass -->
#
# The promise is about all calls of `tune`, those that miss included:
#
# $$P(\text{it hands over a model, and its bound is false}) \le \varepsilon$$
#
# Among the calls that pass, the share of false bounds can be as high as $\varepsilon \,/\, P(\text{it hands one over})$.
#
# <!-- notes -->
#
# To see the difference, take one finalist whose true gap we know. We draw 100,000 sets of untouched rows, of about Adult's size, and certify it on each against the target of 0.05.

# %% slide="Where a pass is rare, every pass can be a false one"
rng = np.random.default_rng(0)
n_0, n_1 = 5600, 11_400
for true_gap in (0.02, 0.055):
    rate_0 = rng.binomial(n_0, 0.2, 100_000) / n_0
    rate_1 = rng.binomial(n_1, 0.2 + true_gap, 100_000) / n_1
    bound = abs(rate_1 - rate_0) + bounds.direct_margin(n_0, n_1)
    passes = bound[bound <= 0.05]
    print(f"true gap {true_gap}: {len(passes):,} pass, {np.sum(passes < true_gap):,} of them false")

# %% tags=["claims"]
assert 0 < len(passes) < 100 and (passes < true_gap).all()

# %% [markdown]
# With a true gap of 0.055, fewer than one call in a thousand hands over a false bound, so the promise is kept with room to spare. Yet *every* call that passes is false, because its bound is at most 0.05, and so below the true gap. So be wary of a pass
# where passes are rare. Other splits of the same table cannot show that a bound is true: they share their people, and any luck in how those were drawn.
#
# ## Open question
#
# <!-- slide: What would you say to each of them? -->
#
# A man is refused, and learns that with the word "Wife" in his file he would have been accepted. A woman is accepted, and cannot repay. What would you say to each of them?
#
# <!-- notes -->
#
# Would you sign for this model? Does it matter to your answer why the incomes in Adult, which dates from 1994, differed in the first place?
#
# ## Summary
#
# <!-- slide: Search on some rows, and certify a shortlist on others -->
#
# - With a multiplier $\lambda$ on the gap, the best classifier accepts when $\eta - \lambda u > \tfrac12$. Weights let any model learn that rule.
# - `tune` searches under the targets, and certifies a fixed shortlist once, at $\varepsilon / M$.
#
# <!-- slide: An accuracy and a bound are half of the result -->
#
# - Here the search wasted fewer trials than random search, and a sweep of the penalty alone did as well or better.
# - The winner is 84 or 85% accurate. It opens other gaps, and acts on proxies for sex.
#
# <!-- notes -->
#
# It answers one question. [Lesson 22](22_one_release_many_tasks.ipynb) makes cells for other people's questions, and [lesson 23](23_promises_and_their_expiry.ipynb) proves the further targets, and checks them a year later.

# %% [markdown]
# ## Check yourself

# %% [markdown] tags=["question"]
# A trial has a predicted bound of 0.03 on the validation rows. What may the lender tell the regulator?
#
# - [ ] That its gap is at most 0.03, with 95% confidence.
#   > The search adapted to the validation rows, so a low prediction may be a lucky one.
# - [ ] That its gap is at most 0.03, once ε is divided by the number of trials.
#   > Bonferroni repairs a list that was fixed beforehand. These trials were chosen from the rows themselves.
# - [x] Nothing yet.
#   > Only the untouched rows certify, and only a shortlist that was fixed without them.

# %% [markdown] tags=["question"]
# Three finalists pass. You hand over the one that is most accurate on the untouched rows, and report its bound and that accuracy. What is wrong?
#
# - [x] The bound holds, but the accuracy is flattered.
#   > The five bounds hold together, so any choice is safe for them. The best of several noisy accuracies tends to be a lucky one.
# - [ ] Nothing, since the search never saw those rows.
#   > The search did not, but your choice did. The accuracy that you report is the largest of three noisy numbers.
# - [ ] The bound is void, because the choice used its rows.
#   > Each finalist was certified at ε/M just so that you may choose among them.

# %% [markdown] tags=["question"]
# Your `train_model` has a bug, and ignores `penalty`. What can go wrong?
#
# - [ ] `tune` may certify a gap that is false, since its proof assumes the boxed rule.
#   > The certificate counts decisions on untouched rows. It assumes nothing about how they were made.
# - [ ] Nothing, since `tune` closes the gap by itself.
#   > It only chooses among your models. It changes none of them.
# - [x] The winner may be poor, or there may be none.
#   > A fault in the model costs accuracy or a pass. The proof fails only if the model sees the untouched rows.

# %% [markdown] tags=["question"]
# The winner never gets a column for sex, and its parity gap is certified below 0.05. What follows?
#
# - [ ] It does not use sex.
#   > It estimates sex from proxies, and acts on the estimate. "Wife" for "Husband" more than doubles the chances.
# - [ ] High earners of both sexes are accepted about equally often.
#   > That is equal opportunity, whose gap grew to over 20 points.
# - [ ] Neither group is worse off than before.
#   > A gap can be closed by accepting fewer of everybody, and even the winner accepts fewer men.
# - [x] The two acceptance rates are at most 5 points apart.
#   > That is all that it says, and it would allow 1% against 6%. Read each group's rates for the rest.

# %% [markdown]
# ## Notation
#
# | Symbol | Meaning |
# | --- | --- |
# | $\eta(x)$, $e(x)$ | the probabilities of label 1 and of group 1, given the features $x$ |
# | $q(s)$ | the group share: the share of group $s$ in the population |
# | $u(x)$ | a person's contribution to the gap, $e/q(1) - (1 - e)/q(0)$ |
# | $g$, $D$ | a classifier, and its signed gap: group 1's acceptance rate minus group 0's |
# | $\lambda$ | the Lagrange multiplier of the gap |
# | $M$, $\varepsilon$ | the length of the shortlist, and the failure probability that it shares |
#
# ## What this does not promise
#
# - Only the targets are certified, and only for the model's decisions. Its scores are not, and its accuracy is an estimate.
# - The 95% is not conditional on passing. It says that a call of `tune` hands over a model that misses a target at most 5% of the time.
# - It holds for one call of `tune`. To choose among several calls on the same data, fix them all beforehand, and divide `epsilon` by their number.
# - `train_model` must learn from the rows that it is given and no others. `tune` cannot tell if it reads `adult` too.
# - If you have studied the data to decide what to try, as this course has with Adult, only new rows are truly fresh.
#
# ## Further reading
#
# - Jovanović, Balunović, Dimitrov and Vechev, [*FARE: Provably Fair Representation Learning with Practical Certificates*](https://arxiv.org/abs/2210.07213), ICML 2023: the certificate.
# - Calvar Seco, *Fair Machine Learning by means of Multi-Objective Bayesian Optimization with Constraints*, bachelor thesis, 2023: tuning for accuracy and fairness. `tune` is in neither work, but has close ancestors.
# - Menon and Williamson, [*The cost of fairness in binary classification*](https://proceedings.mlr.press/v81/menon18a.html), 2018: the boxed rule.
# - Laufer-Goldshtein and others, [*Efficiently Controlling Multiple Risks with Pareto Testing*](https://arxiv.org/abs/2210.07913), ICLR 2023, and Thomas and others, [*Preventing undesirable behavior of intelligent machines*](https://doi.org/10.1126/science.aag3311), Science 2019: searching on some rows, and testing on others.
# - [Tuning](../docs/tuning.md): how `tune` works, and the other metrics. `help(fk.tune)` lists its options.
