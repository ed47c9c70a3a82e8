# %% [markdown]
# # W2 · Certificates and search in three hours
#
# <!-- slide: How fair can we prove a model to be, and at what cost? -->
#
# A job agency passes records of people to recruiters, who shortlist them for well-paid jobs with models that it never sees. Later it builds a model of its own.
# **Can it promise, both times, that women and men will be shortlisted about equally often? And what does the promise cost?** Such a promise is a *certificate*.
#
# <!-- slide: Predict: is it enough to delete the column for sex? -->
#
# **Predict.** The agency deletes the column for sex. Will a good model then shortlist men about as often as women, 1.5 times as often, or three times as often?
#
# <!-- notes -->
#
# **Goals.** By the end you can certify a summary of people, prove the certificate, and say who pays for it. You can also read a trade-off, let a search tune a model, and certify its winner validly. You need Python and a little pandas.
#
# **Time.** Three hours, with a quarter of an hour's break after section 5.
#
# **How to work.** Sit in pairs, and swap the keyboard at each exercise. Shift+Enter runs a piece of code. In an exercise, replace the dots, run that code, and then run the check below it. No later code needs your answer.
#
# **Late, or lost?** Run the code just below, and then start at the heading of any section.

# %% tags=["standalone"]
import fairkit as fk
from fairkit import bounds
from fairkit.course import check, explore, set_up

set_up()
adult = fk.load("adult")
split = adult.split()
train, held_out = split.train, split.held_out

# %% [markdown]
# <!-- include: W1, sections 1 to 4 -->
# ## 5. Prove a certificate (25 minutes)
#
# Where does the margin come from? Say that the held-out rows are $n_0$ women and $n_1$ men, and that we allow a chance $\varepsilon$ (epsilon) of a wrong bound: 0.05 for 95% confidence.
#
# <!-- slide: Step 1: only one set of cells matters -->
#
# **Step 1.** Call $A$ the set of cells that hold a larger share of the men than of the women *in the population*. By section 2, the true TV is the gap of $A$: the men's share in it, less the women's.
# We do not know $A$, but it is fixed before the sample is drawn.
#
# <!-- slide: Step 2: that set's gap in the sample is close to the truth -->
#
# **Step 2.** In the sample, the gap of $A$ is a sum over independent people. A man adds $1/n_1$ if he is in $A$, a woman takes away $1/n_0$ if she is, and anybody else adds 0. Averaged over all the samples that we might have drawn, a group's share is its true share, and so the sum is the true TV.
#
# <!-- slide: Hoeffding's inequality limits a sum's bad luck -->
#
# **Hoeffding's inequality**, which we take on trust, says that a sum of independent terms falls more than a margin $d$ short of its average with a chance of at most $e^{-2d^2/V}$, where $e$ is the number 2.718….
# A woman's term can vary by $1/n_0$, and a man's by $1/n_1$. $V$ adds up the squares of these: $V = n_0/n_0^2 + n_1/n_1^2 = 1/n_0 + 1/n_1$.
#
# <!-- slide: Step 3: the estimate is at least that set's gap -->
#
# **Step 3.** The estimate is the largest gap of *any* set in the sample, so it is at least that of $A$. So, unless the sample was that unlucky:
#
# $$\text{true TV} \;\le\; \text{gap of } A \text{ in the sample} + d \;\le\; \text{estimate} + d$$
#
# <!-- notes -->
#
# This is the **direct bound**. On paper, with your partner: set the chance $e^{-2d^2/V}$ equal to $\varepsilon$, and solve for the margin $d$. The logarithm undoes a power of $e$: if $e^{-x} = \varepsilon$, then $x = \log(1/\varepsilon)$.
#
# ### Exercise 7 (practice): the direct bound
#
# `counts` has a row for each cell and a column for each group, so its column sums are $n_0$ and $n_1$. `bounds.total_variation(counts)` is the estimate, and `log` is that logarithm. No gap is above 1, so never return more.

# %%
from math import log, sqrt


# %%
def direct_bound(counts, epsilon):
    """The bound on TV, from one table of held-out rows."""
    ### BEGIN SOLUTION
    n_0, n_1 = counts.sum(axis=0)
    d = sqrt((1 / n_0 + 1 / n_1) * log(1 / epsilon) / 2)
    return min(1, bounds.total_variation(counts) + d)
    ### END SOLUTION


# %%
check("09.direct_bound", direct_bound)

# %% [markdown]
# With $\varepsilon = 0.05$, your margin should give these. Four times the rows halve it. (`fk.certify` gets a smaller margin by default, from another inequality in the same proof.)

# %% slide="Four times the rows halve the margin"
for n in (250, 1000, 4000):
    print(f"{n:,} rows in each group: margin {bounds.direct_margin(n, n, 0.05):.3f}")

# %% [markdown]
# ## 6. Read a front (15 minutes)
#
# <!-- slide: The agency's own model has two objectives -->
#
# The agency now shortlists people itself. It wants high accuracy, and high **fairness**, by which we mean 1 − the gap. These are its two **objectives**.
# One model **dominates** another if it is at least as good in both, and better in one. The models that none dominates are the **Pareto front**: the only ones worth discussing. Here are five made-up models, scored in percent.

# %% alt="Five made-up models by accuracy and fairness in percent. Four lie on a falling staircase, and the fifth, called dated, is hollow because another beats it in both. The area under the staircase is shaded." slide="The front is the models that no other beats in both"
from fairkit.course.examples.lender import offers
from fairkit.plots import pareto

pareto.hypervolume(offers(), (76, 70))
offers()

# %% [markdown]
# "Middle" dominates "dated". Among the four on the front, more accuracy costs fairness.
#
# <!-- slide: The hypervolume scores a whole front -->
#
# The cross is a **reference point**: the worst scores that we would accept. The shaded area between it and the front is the **hypervolume**. It grows whenever the front moves outwards, so it scores a whole set of models with one number. "Refuse all" adds no area, as it is no more accurate than the cross.
#
# <!-- notes -->
#
# ### Exercise 8 (recall): hypervolume by hand
#
# What is the shaded area? The cross is at (76, 70), and the scores are in the table. Cut the area into rectangles that do not overlap.

# %%
area = (86 - 76) * (80 - 70) + (81 - 76) * (90 - 80) + (78 - 76) * (98 - 90)  # SOLUTION

# %%
check("10.by_hand", area)

# %% [markdown]
# ### Exercise 9 (practice): dominance
#
# *An extra, for the quick.* `a` and `b` are NumPy arrays with one number for each objective, and higher is better. There may be more than two. `(a >= b).all()` asks whether that holds for every entry, and `.any()` for some.


# %%
def dominates(a, b):
    """True if the scores a dominate the scores b."""
    ### BEGIN SOLUTION
    return (a >= b).all() and (a > b).any()
    ### END SOLUTION


# %%
check("10.dominates", dominates)

# %% [markdown]
# ## 7. Let a search tune the model (20 minutes)
#
# The agency's model is gradient boosting with a **penalty**: in training, a gap counts against it, as mistakes do. It has seven **hyperparameters**: settings that are chosen before training, such as the size of that penalty. A **trial** trains the model with one value for each, and measures both objectives of section 6: accuracy, and 1 − the gap.
# Even four values of each would make 16,384 trials. We can afford 24.
#
# <!-- slide: Bayesian optimisation learns where to try next -->
#
# **Bayesian optimisation** trains a cheap second model on the trials so far. That guesses the scores of untried settings, and says how unsure it is.
# The next trial is the one that is expected to add most hypervolume, the area under the front: because it looks good, or because it might be.
#
# <!-- notes -->
#
# Calvar Seco's thesis (2023) used this to tune fair models. The second model is called a Gaussian process, and the rule for the next trial qNEHVI.

# %% alt="Four boxes in a loop: fit the second model, pick the most promising settings, train and measure, add the trial." slide="Fit, pick, try, add, and again"
from fairkit.plots import diagrams

steps = [
    "fit the\nsecond model",
    "pick the most\npromising",
    "train and\nmeasure",
    "add the\ntrial",
]
diagrams.flow(steps, repeat="until the trials are spent")

# %% [markdown]
# Both searches below start with the same random trials, at least eight, and make 24 in all. One goes on at random. `SPACE` holds the settings' ranges, and `REF_POINT` the reference point.
# **Predict** which will waste more trials on models that are at best hardly more accurate than picking nobody.

# %% alt="The 24 trials of Bayesian optimisation and of random search, by accuracy and fairness. Many random trials lie at the accuracy of picking nobody, or have a large gap." slide="The search spends its trials near the front" tags=["nbval-ignore-output"]
from fairkit.course.examples.boosting import REF_POINT, SPACE, BoostingObjective
from fairkit.mobo import optimize
from fairkit.plots import pareto

trial, seed = BoostingObjective(), 0
options = {"n_init": 8, "n_iter": 16, "seed": seed, "progress": False}
studies = {
    "Bayesian optimisation": optimize(trial, SPACE, REF_POINT, **options),
    "random search": optimize(trial, SPACE, REF_POINT, acquisition="random", **options),
}
for name, study in studies.items():
    useless = (study.trials["accuracy"] < 0.77).sum()
    print(f"{name}: hypervolume {study.hypervolume():.4f}, {useless} trials of next to no use")
pareto.clouds({name: s.trials[["accuracy", "fairness"]] for name, s in studies.items()})

# %% [markdown]
# Random search wasted more. Each mark is a trial, and up and to the right is better. A circle in a square is a trial that both made. The thick mark at the top left is many trials of both searches, which pick next to nobody.
# Scores now run from 0 to 1, so hypervolumes are small numbers. The reference point is an accuracy of 0.76 and a fairness of 0.8.
#
# One run proves little. **Try** another `seed`, the number that fixes the random draws, and count over the whole room how often Bayesian optimisation has the larger hypervolume. It does not always.

# %% tags=["claims"]
wasted = [(study.trials["accuracy"] < 0.77).sum() for study in studies.values()]
assert wasted[0] < wasted[1]
assert len(SPACE) == 7 and REF_POINT == {"accuracy": 0.76, "fairness": 0.8}

# %% [markdown]
# ## 8. Certify the winner (20 minutes)
#
# <!-- slide: The best of many bounds is the likeliest to be false -->
#
# A classifier's yes and no are two cells, so it can be certified too. But a certificate may be wrong one time in twenty, and a wrong one is a *low* one.
# Whoever certifies many models and shows the lowest bound has picked the luckiest. That is **cherry-picking**.
#
# <!-- notes -->
#
# The figure below draws many samples, for equally unfair encoders. **Try** 1, 20 and 500 encoders. Then tick the box that divides $\varepsilon$, the allowed chance of a wrong bound.

# %% alt="A histogram of the smallest bound among several equally unfair encoders. With 20 encoders and no correction, more than the allowed 5% lie below the truth." slide="Divide ε among the candidates, and the promise holds again"
explore("09.cherry_picking")

# %% [markdown]
# **Notice** that the smallest of many bounds fails far more often than the allowed 5%. With $\varepsilon / M$ for each of $M$ candidates, few bounds lie below the truth again. Each bound fails with a chance of at most $\varepsilon / M$, so the chance that any fails is at most $\varepsilon$. That lets us choose after all, despite condition 2 of section 3.
#
# ### Exercise 10 (practice): choose honestly
#
# `bounds.direct_bound(counts, epsilon)` certifies one table. Return the smallest bound of several, such that it is false with a chance of at most `epsilon`.


# %%
def best_of(tables, epsilon):
    """A valid bound for the best of several encoders. `tables` lists each one's held-out counts."""
    ### BEGIN SOLUTION
    return min(bounds.direct_bound(counts, epsilon / len(tables)) for counts in tables)
    ### END SOLUTION


# %%
check("09.best_of", best_of)

# %% [markdown]
# <!-- slide: A search needs rows that it has never seen -->
#
# That repair needs a list that was fixed beforehand, and a search chooses each trial by the earlier ones' scores. A model that was adjusted to some rows was partly made by them, so they cannot certify it. So `fk.tune` first sets some rows aside, **untouched**.
# It searches on the others, names five finalists, and certifies them once on the untouched rows, with $\varepsilon / 5$ each.
#
# <!-- notes -->
#
# We give it our model as a function. `worth` says how much it pays to pick a person: 0.5 with label 1, and −0.5 with label 0. The penalty takes from a man's worth, and adds to a woman's. In the code, the 1.5 and the 3 are one over each group's share of the people: women are fewer, so one woman moves the gap more than one man.
# The model learns to pick those whose worth is positive, and a mistake counts by the size of the worth. It is never told the sex of those whom it judges.
#
# We ask for a bound of 0.05. `space` lists what to tune: the penalty, any number from 0 to 0.3, and the model's size `max_leaf_nodes`, a whole number from 4 to 64. `log=True` tries small sizes more often.

# %% slide="The winner is the best finalist whose bound meets the target" tags=["nbval-ignore-output"]
from sklearn.ensemble import HistGradientBoostingClassifier

from fairkit.mobo import Integer, Real


def fit(train, penalty, **settings):
    worth = train.y - 0.5 - penalty * (train.s == "Male").map({True: 1.5, False: -3})
    model = HistGradientBoostingClassifier(max_iter=30, random_state=0, **settings)
    return model.fit(train.X, (worth > 0).astype(int), sample_weight=worth.abs())


space = {"penalty": Real(0, 0.3), "max_leaf_nodes": Integer(4, 64, log=True)}
best = fk.tune(adult, max_bound=0.05, fit=fit, space=space, n_trials=16, progress=False)
finalists = best.shortlist
finalists[["penalty", "search_accuracy", "accuracy", "bound", "passed", "chosen"]].round(3)

# %% [markdown]
# Here `shortlist` means the finalists. Each row is one, with its accuracy and its certified bound on the untouched rows. Of those that passed the target of 0.05, the one with the best `search_accuracy`, on the search's own rows, is chosen. Its accuracy is about 0.85, where an ordinary model with no limit has 0.87. Who pays for that?

# %% alt="Bars of acceptance rate, true-positive rate and precision for women and men, with the winner and with no limit. The winner picks more women and fewer men." slide="The winner picks more women and fewer men"
from fairkit.plots.who_pays import who_pays

who_pays(best.comparison.rates.rename(index={"with encoder": "winner", "no encoder": "no limit"}))

# %% [markdown]
# As with the rules of section 4, more women are picked and fewer men, and the gap in the true-positive rate turns against men and widens.

# %% tags=["claims"]
won, free = (best.comparison.rates.loc[name] for name in ("with encoder", "no encoder"))
assert (won["selection_rate"] > free["selection_rate"]).tolist() == [True, False]
assert 0 < free["true_positive_rate"].diff().iloc[-1] < -won["true_positive_rate"].diff().iloc[-1]
assert won["true_positive_rate"].diff().iloc[-1] < -0.1 and len(finalists) == 5
assert best.certificate.bound <= 0.05 and 0.83 < best.accuracy < 0.865

# %% [markdown]
# ## 9. The fortieth try (10 minutes)
#
# <!-- slide: The fortieth try gives 0.049. Would you sign? -->
#
# An analyst must deliver a bound below 0.05. After each failure on the held-out rows they adjust the model, and the fortieth try gives 0.049. Every line of their code is right.
# Would you sign the report? Would $\varepsilon / 40$ mend it? Agree on one sentence.
#
# ## Summary
#
# <!-- slide: What to take home -->
#
# - On a few cells, the worst gap of any model is the TV. The estimate plus a margin bounds it.
# - Bayesian optimisation approaches the front. Here it wasted fewer trials than random search.
# - Certify finalists on untouched rows, and divide $\varepsilon$ among them.
# - Always ask who pays.
#
# <!-- notes -->
#
# To go on, take [the tour](../00_tour.ipynb) of the course, or bring a table of your own to [lesson 15](../15_your_own_data.ipynb).
