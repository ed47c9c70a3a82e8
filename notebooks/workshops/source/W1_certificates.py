# %% [markdown]
# # W1 · Certificates in 90 minutes
#
# <!-- slide: Can we limit the unfairness of models that we never see? -->
#
# A job agency passes records of people to recruiters, who shortlist them for well-paid jobs with models of their own. The agency will never see those models.
# **Can it still promise that women and men will be shortlisted about equally often?** Such a promise is a *certificate*.
#
# <!-- slide: Predict: is it enough to delete the column for sex? -->
#
# **Predict.** The agency deletes the column for sex. Will a good model then shortlist men about as often as women, 1.5 times as often, or three times as often?
#
# <!-- notes -->
#
# **Goals.** By the end you can find an unfair model, attack a summary of people as its adversary, certify one, and say who pays for it. You need Python and a little pandas.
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
# ## 1. Find an unfair model (15 minutes)
#
# The agency is made up, and the people are real: 48,842 adults from a US census survey of 1994. The columns that a model sees, `X`, are its **features**. The **label** `y`, which it must predict, is 1 for
# somebody who earns over 50,000 dollars. The **group** `s` is Female or Male, and is no feature.
#
# We divided the people at random. Models learn from `train`, and are judged on `held_out`, which they have never seen. Here are three people, turned sideways.

# %% slide="Each person has eleven features, and sex is not among them"
train.X.head(3).T

# %% [markdown]
# A **classifier** is a model that says yes or no, here "shortlist" or not. The recruiter's is gradient boosting, a standard method for tables, and `fit` trains it. Its **accuracy** is the share of people whose label it gets right.

# %% slide="Without seeing sex, the model picks men three times as often"
from sklearn.ensemble import HistGradientBoostingClassifier

model = HistGradientBoostingClassifier(max_iter=40, random_state=0).fit(train.X, train.y)
picked = held_out.X.assign(picked=model.predict(held_out.X))["picked"]
print(f"accuracy {(picked == held_out.y).mean():.2f}")
picked.groupby(held_out.s, observed=True).mean().round(2)

# %% [markdown]
# Three times as often. The difference between the two shares is the **gap**, and to ask for a gap of 0 is to ask for **demographic parity**. Where does the gap come from?
# More of these men than women do earn that much, and other features give the sex away. Such a feature is a **proxy**.

# %% slide="The column for relationship is a proxy for sex"
held_out.s.groupby(held_out.X["relationship"], observed=True).value_counts().unstack()

# %% [markdown]
# ### Exercise 1 (recall): the gap


# %%
def gap(rate_0, rate_1):
    """The gap between two groups that are picked at these rates. It is never negative."""
    ### BEGIN SOLUTION
    return abs(rate_1 - rate_0)
    ### END SOLUTION


# %%
check("00.gap", gap)

# %% tags=["claims"]
shares = picked.groupby(held_out.s, observed=True).mean()
assert 2.7 < shares["Male"] / shares["Female"] < 3.6 and adult.X.shape == (48_842, 11)

# %% [markdown]
# ## 2. Be the adversary (25 minutes)
#
# <!-- slide: An encoder tells the recruiter only a person's cell -->
#
# Deleting one proxy leaves others. So the agency passes on far less. An **encoder** sorts people into a few **cells** (a word that has nothing to do with this notebook's cells), and a recruiter learns only each person's cell.
# Everybody in a cell then gets the same decision.
#
# <!-- notes -->
#
# Start with a town that fits on paper, where the cell is a person's kind of job.

# %% slide="A town of 100 women and 200 men, in four cells"
from fairkit.course.examples.town import town

town()

# %% [markdown]
# ### Exercise 2 (recall): a gap by hand
#
# A recruiter picks the office and the technical workers, and nobody else, from the 100 women and 200 men. What is the gap, as a share from 0 to 1?

# %%
gap_by_hand = abs((50 + 70) / 200 - (30 + 20) / 100)  # SOLUTION

# %%
check("02.by_hand", gap_by_hand)

# %% [markdown]
# <!-- slide: An adversary guesses the group from the cell -->
#
# How much worse could a recruiter do? To favour men, they must tell men from women. So play the **adversary**, who guesses a person's sex from their cell.
# Your score is the **balanced accuracy**: the share of the women that you get right and the share of the men, averaged. A blind guess scores 0.5.
#
# <!-- notes -->
#
# Tick a job's box to guess "man" there. **Try** to reach the highest score. Agree on the office box before you tick it: most office workers are men.

# %% alt="The groups' shares in the four jobs, solid where the guess is right and faded where it is wrong. Guessing man only in the trades gives a balanced accuracy of 0.6." slide="Each guess wins one of that cell's two bars"
explore("02.adversary")

# %% [markdown]
# **Notice** that each box chooses which of two bars counts for you. So take the longer bar in every cell, for a score of 0.675. In the office that is the women's: it holds 30% of them, and 25% of the men.
#
# <!-- slide: The best adversary is also the most unfair recruiter -->
#
# Now pick everybody for whom you guessed "man". Each of those cells adds to the gap, and any other would take away from it. To favour women, pick the other cells: the gap is the same. So **no classifier on these cells has a larger gap**.
# That largest gap is called the **total variation**, TV.
#
# <!-- notes -->
#
# Here the technical jobs add 0.35 − 0.20, and the trades 0.30 − 0.10, so TV = 0.35. That is also twice the best score, less 1.
#
# ### Exercise 3 (practice): total variation
#
# `counts` is a table of numbers like the town's, as a NumPy array: a row for each cell, a column for women and one for men. `counts / counts.sum(axis=0)` turns it into each group's shares, and `[:, 0]` takes the first column.


# %%
def total_variation(counts):
    """The largest gap of any classifier on these cells."""
    ### BEGIN SOLUTION
    p = counts / counts.sum(axis=0)
    return abs(p[:, 0] - p[:, 1]).sum() / 2
    ### END SOLUTION


# %%
check("02.total_variation", total_variation)

# %% [markdown]
# ### Exercise 4 (hard): merge two cells
#
# *An extra, for the quick.* The agency may merge two cells into one, which adds their rows of `counts`. What is the lowest TV that one merge can give? You may call `bounds.total_variation` on a list of rows, such as `counts.tolist()`.


# %%
def best_merge(counts):
    """The smallest TV that is left after merging any two cells into one."""
    ### BEGIN SOLUTION
    p = counts / counts.sum(axis=0)
    difference = p[:, 1] - p[:, 0]
    # The largest difference and the most negative one cancel, by the smaller of their sizes.
    return bounds.total_variation(counts) - min(difference.max(), -difference.min())
    ### END SOLUTION


# %%
check("02.best_merge", best_merge)

# %% tags=["claims"]
assert round(bounds.total_variation(town()), 9) == 0.35

# %% [markdown]
# ## 3. Certify an encoder (20 minutes)
#
# <!-- slide: A fair tree makes cells that hold like shares of both groups -->
#
# The agency needs cells that say much about the label, and have a small TV. A **fair tree** makes them by yes-or-no questions about the features.
# Its setting `gamma` (γ), from 0 to 1, is how much it cares about a small TV rather than accuracy.
#
# <!-- notes -->
#
# The tree and its certificate are the method FARE, of Jovanović, Balunović, Dimitrov and Vechev (2023). Only in `fit` is it told the groups. In its rules, an `education-num` above 12 is a degree, and `capital-gain` is profit from investments.

# %% slide="Each cell is a rule that a person can read"
tree = fk.FairTree(max_cells=4, gamma=0.85).fit(train.X, train.y, sensitive_features=train.s)
tree.describe()

# %% [markdown]
# <!-- slide: A certificate is the sample's TV plus a margin for luck -->
#
# We can count the TV only in a sample, the held-out people. That is an **estimate**, and luck may have made it too low. So a **certificate** adds a margin, and states a **bound**, an upper limit, on the TV of the **population**: everybody whom the sample stands for.
# It has 95% **confidence**: at most one sample in twenty gives a bound that is too low.

# %% slide="One number limits every classifier on these cells"
certificate = fk.certify(tree, split)
print(f"estimate {certificate.estimate:.3f}")
print(certificate.promise)

# %% [markdown]
# <!-- slide: The promise has three conditions -->
#
# A percentage point is 0.01. The promise holds even for a recruiter who tries to be unfair, if:
#
# 1. their model sees **only the cell**;
# 2. the held-out people had no part in making or choosing the encoder;
# 3. those were drawn from the population that the model will serve, and **independently**: one person's being drawn does not change who else is.
#
# <!-- notes -->
#
# ### Exercise 5 (recall): read the bound
#
# Some other cells are certified with a bound of 0.08. A model on them picks 30% of men. What is the lowest share of women that it can pick, from 0 to 1?

# %%
lowest_rate = 0.30 - 0.08  # SOLUTION

# %%
check("00.lowest_rate", lowest_rate)

# %% [markdown]
# ### Exercise 6 (practice): read the conditions
#
# Which one of these models does our certificate cover: `"a"`, `"b"` or `"c"`? Keep the quotation marks.
#
# - **a.** A well-meant model that sees the cell and the hours of work.
# - **b.** A model that sees only the cell, and is trained on purpose to refuse women.
# - **c.** A model that sees only the cell, and is used in another country today.

# %%
covered = "b"  # SOLUTION

# %%
check("00.covered", covered)

# %% [markdown]
# ## 4. Who pays? (15 minutes)
#
# Here are trees of up to eight cells. On each, a recruiter picks the cells in which over half of the training people have label 1. The bound is for the worst recruiter, so this one's gap is smaller.
# **Try** raising γ, and watch how many women are picked. (We only look. To choose a tree by these bounds would break condition 2.)

# %% alt="On the left, the share of the women and of the men in each cell. On the right, accuracy against the certified bound for nine values of gamma. A larger gamma lowers the bound, and mostly the accuracy." slide="The trees with the smallest bounds pick the fewest people"
explore("00.fairness")

# %% [markdown]
# **Notice** that the share picked jumps about, as each γ grows another tree, and that at the end nobody is picked. This recruiter then has no gap at all, and still an accuracy of 0.76, since 76% have label 0. To close a gap by making a group worse off, and none better off, is **levelling down**.
#
# <!-- slide: Look at each group's rates, and not only at the gap -->
#
# So look at three rates in each group. The **acceptance rate** is the share picked. The **true-positive rate** is the share picked among those with label 1. The **precision** is the share with label 1 among those picked.
#
# <!-- notes -->
#
# We compare a fair tree at its default settings with a **rule encoder**, whose two cells each join several rules like the tree's, so that a rule that favours women can offset one that favours men. "No encoder" is section 1's kind of model.

# %% alt="Three panels of bars for women and men: acceptance rate, true-positive rate and precision, with no encoder, the fair tree and the rules. The tree picks fewer of both groups. The rules pick more women and fewer men." slide="The tree levels down; the rules move places from men to women"
from sklearn.ensemble import HistGradientBoostingClassifier

from fairkit.plots.who_pays import group_rates, who_pays

models = {
    "no encoder": HistGradientBoostingClassifier(max_iter=40, random_state=0).fit(train.X, train.y),
    "fair tree": fk.FairTree().fit(train.X, train.y, sensitive_features=train.s),
    "rules": fk.RuleEncoder(max_cells=2).fit(train.X, train.y, sensitive_features=train.s),
}
decisions = {name: each.predict(held_out.X) for name, each in models.items()}
for name, decided in decisions.items():
    print(f"{name}: accuracy {(decided == held_out.y).mean():.2f}")
rates = group_rates(decisions, held_out)
who_pays(rates)

# %% [markdown]
# The tree levels down: it picks fewer women than the unfair model did, and far fewer men. The rules pick more women and fewer men. That turns the gap in the true-positive rate round, and widens it: among people with label 1, a man is now much less likely to be picked than a woman.
# Their precision differs too: only about half of the women that they pick have label 1. The rules close the gap in the acceptance rate by reading proxies (they pick every "Wife"), and the law may treat that like asking for the sex. A certificate says nothing of these things.
#
# **In your pair:** which of the three would you defend to a woman who was not picked, and which to a man?

# %% tags=["claims"]
accepted = rates["selection_rate"]
assert (accepted["fair tree"] < accepted["no encoder"]).all()
assert (accepted["rules"] > accepted["no encoder"]).tolist() == [True, False]
found = rates["true_positive_rate"]
assert 0 < found["no encoder"].diff().iloc[-1] < -found["rules"].diff().iloc[-1] - 0.1
assert decisions["rules"][held_out.X["relationship"] == "Wife"].all()
assert (
    abs(rates["precision"]["rules"].iloc[0] - 0.5) < 0.05 < rates["precision"]["rules"].diff().max()
)
assert "Wife" in repr(models["rules"].describe()) and round(1 - adult.y.mean(), 2) == 0.76

# %% [markdown]
# ## 5. One more column (15 minutes)
#
# <!-- slide: A recruiter asks for the hours of work too. Should we agree? -->
#
# A recruiter asks for each person's weekly hours beside the cell: "It is not sensitive, and our model gets much better."
# Agree on one sentence of advice to the agency. Then run the code.

# %% slide="With one more column, the worst gap is far above the bound"
import pandas as pd

tree = fk.FairTree(max_cells=4, gamma=0.85).fit(train.X, train.y, sensitive_features=train.s)
cell, long_hours = tree.apply(held_out.X), held_out.X["hours-per-week"] > 40
alone, together = (pd.crosstab(seen, held_out.s) for seen in ([cell], [cell, long_hours]))
print(fk.certify(tree, split).promise)
print(f"TV of the cell alone: {bounds.total_variation(alone):.3f}")
print(f"TV with 'works over 40 hours': {bounds.total_variation(together):.3f}")

# %% [markdown]
# That is about three times the certified bound, for condition 1 is broken. The cell and the hours together are another encoder, and need their own certificate.

# %% tags=["claims"]
assert 2.5 < bounds.total_variation(together) / fk.certify(tree, split).bound < 3.5

# %% [markdown]
# ## Summary
#
# <!-- slide: What to take home -->
#
# - Deleting a column does not hide the group.
# - On a few cells, the worst gap of any model is the TV, and a certificate bounds it.
# - It covers the cell alone, in the same population.
# - A small gap can make everybody worse off, so ask who pays.
#
# <!-- notes -->
#
# To go on, take [the tour](../00_tour.ipynb) of the course, or bring a table of your own to [lesson 15](../15_your_own_data.ipynb).
