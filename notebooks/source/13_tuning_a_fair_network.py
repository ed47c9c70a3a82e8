# %% [markdown]
# # 13 · Tuning a fair model
#
# A lender trains a model to pick the applicants with a high income. It wants to be right often, and to accept women as often as men. The model has seven
# hyperparameters, and there is time to train thirty models. One engineer would choose their configurations by Bayesian optimisation. Another says
# that thirty random ones do just as well. **Who is right, and how would you know?**
#
# <!-- slide: What do random configurations of a model give? -->
#
# **Predict.** Each hyperparameter gets a wide range, and the second engineer draws from those at random. How many of her models refuse every applicant: almost none, about a tenth, or about half?
#
# <!-- notes -->
#
# **Goals.** By the end you can
#
# - write the loop of a search with `ask` and `tell`, and run it on a real model;
# - say where its lead over random search comes from, and who pays for the model that it finds;
# - compare two search methods over many repeats;
# - after the optional sections, plan the number of repeats, and maximise an acquisition function over a space that is too large to list.
#
# **Before you start.** Parity and equal opportunity ([lesson 01](01_measuring_unfairness.ipynb)),
# hypervolume ([10](10_pareto_and_hypervolume.ipynb)) and the acquisition functions
# ([12](12_ehvi.ipynb)). We say what we need of boosting and neural networks, and [primer A](A_machine_learning.ipynb) has more. You can take the intervals of [lesson 03](03_confidence_bounds.ipynb) on trust.
#
# **Time.** About 90 minutes, of which the core takes 60. The core is sections 1 to 3.

# %%
import inspect
import textwrap

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.stats import binom

from fairkit import bounds
from fairkit.course import check, explore, set_up
from fairkit.course.algorithms import ehvi, gaussian, maximising
from fairkit.course.examples import boosting
from fairkit.mobo import Search, optimize
from fairkit.plots import diagrams, pareto, studies
from fairkit.plots.who_pays import group_rates, who_pays
from fairkit.reference import search as on_botorch

set_up()

# %% [markdown]
# ## 1. A model with seven hyperparameters (15 minutes)
#
# A **decision tree** splits the rows by yes-or-no questions about their columns, and gives one number to each final set of rows, a **leaf**.
# Our model is **gradient boosting**: a sum of small trees, each fitted to correct the errors of those before it. Six of its hyperparameters say how much it may learn.
#
# | Hyperparameter | What it does |
# | --- | --- |
# | `max_iter` | the number of trees |
# | `learning_rate` | the share of each tree's correction that is applied |
# | `max_leaf_nodes` | the most leaves that a tree may have |
# | `min_samples_leaf` | the fewest rows that a leaf may hold |
# | `max_features` | the share of the columns that each split of a tree may choose from |
# | `l2_regularization` | how strongly each leaf's correction is shrunk towards 0 |
#
# The seventh, `penalty`, aims at fairness. Each training row gets a *worth*, which the model earns if it accepts that person, and the model is trained to earn as much as it can.
# Without a penalty, the worth is $+\frac12$ if the income is high, and $-\frac12$ if it is not. Every error then loses the same amount, so this asks for accuracy alone.
#
# Men are accepted more often. So accepting one more man widens the parity gap by 1 over the number of men, and accepting one more woman narrows it by 1 over the number of women. A person of the smaller group moves the gap more.
#
# <!-- slide: One hyperparameter, the penalty, aims at fairness -->
#
# We lower the worth of accepting a man, and raise that of accepting a woman, by `penalty` divided by their group's share of the rows. With too little penalty, men stay ahead, and with too much, women overtake them.
#
# <!-- notes -->
#
# Sex, the protected attribute, is used only for this, and is no input of the model.
#
# The ranges of all seven make up the **search space**.

# %%
boosting.SPACE

# %% [markdown]
# Five of the ranges are on a **log scale**: the search treats the step from 0.01 to 0.1 as no smaller than that from 0.1 to 1. The objective uses two parts of the Adult census data, and we keep a third for the end.

# %% alt="A bar of all the rows of Adult in three parts: 10,000 train each model, 15,000 score it for the search, and the rest test the chosen model once." slide="The search never sees the rows that test its choice"
objective = boosting.BoostingObjective()
parts = {"training": objective.y_train, "validation": objective.y_score, "test": objective.test}
uses = ["fit each model", "score each model for the search", "check the chosen model, once"]
diagrams.row_split({name: len(rows) for name, rows in parts.items()}, uses)

# %% [markdown]
# Given a configuration, the objective trains on the 10,000 training rows, and returns the accuracy and the fairness on the 15,000 validation rows. Fairness is 1 minus the parity gap.
# Here are scikit-learn's usual hyperparameters, with 60 trees and three penalties.

# %% tags=["nbval-ignore-output"] slide="The penalty first closes the gap, and then reverses it"
usual = {"learning_rate": 0.1, "max_iter": 60, "max_leaf_nodes": 31, "min_samples_leaf": 20}

by_hand = pd.DataFrame({p: objective(penalty=p, **usual) for p in (0, 0.1, 0.2)}).T
by_hand.rename_axis("penalty").round(3)

# %% [markdown]
# A penalty of 0.1 gains fairness and loses a little accuracy. At 0.2 both are worse, since the gap has opened the other way. Where the best penalty lies depends on the other six hyperparameters, so they must be tuned together.
# Lesson 10 could try a fine grid over its two thresholds. Here a grid with only three values for each hyperparameter has $3^7 = 2{,}187$ points, and we can afford 30.
#
# We measure hypervolume from an accuracy of 0.76, about what refusing everybody scores, and a fairness of 0.8.

# %% tags=["claims"]
assert sum(p.log for p in boosting.SPACE.values()) == 5 and 3 ** len(boosting.SPACE) == 2187
assert by_hand.accuracy.is_monotonic_decreasing and by_hand.fairness.idxmax() == 0.1
assert boosting.REF_POINT == {"accuracy": 0.76, "fairness": 0.8}
assert abs(1 - objective.y_score.mean() - 0.76) < 0.01
assert (len(objective.y_train), len(objective.y_score)) == (10_000, 15_000)

# %% [markdown]
# ## 2. The loop (35 minutes)
#
# Every Bayesian optimisation repeats the four steps of lesson 11: fit, acquire, evaluate and append. Here they are on the BoTorch library, as you would write them at work.
# A row of `X` is a configuration, and the same row of `Y` holds its objectives.

# %% slide="The whole loop: fit, acquire, evaluate, append"
after_the_docstring = inspect.getsource(on_botorch.optimize).split('"""\n')[-1]
print(textwrap.dedent(after_the_docstring))

# %% [markdown]
# `fit` gives each objective a Gaussian process (GP). `acquisition_function` builds one of lesson 12's acquisitions on them, and `acquire` finds its peak. Each is a few lines long:
# read them in `fairkit/reference/search.py`, or run `on_botorch??` in a cell.
#
# That loop takes only real numbers, and one failed training ends it. For our seven hyperparameters we use the library's `Search`, which divides the same four steps between itself and you.

# %% alt="A loop of three boxes. With ask, the search fits and acquires. Then you evaluate the configuration. With tell, the search appends the result." slide="The search asks, you evaluate, and you tell it the result"
steps = [
    "ask:\nthe search fits GPs and acquires",
    "you evaluate the configuration",
    "tell:\nthe search appends the result",
]
diagrams.flow(steps, repeat="next trial")

# %% [markdown]
# The evaluation in the middle is yours, so it may as well run on another machine, or take a week. Here is one round.

# %% tags=["nbval-ignore-output"]
options = {"space": boosting.SPACE, "ref_point": boosting.REF_POINT, "n_init": 8}
search = Search(**options)

params = search.ask()
search.tell(params, objective(**params))
search.study.trials.round(3).T

# %% [markdown]
# That is one **trial**, and the **study** is the record of all the trials. The trial's `source` is "start", since the first `n_init` configurations are drawn at random: a GP needs something to be fitted to. These all have the `step` 0.
#
# Real training sometimes fails, for example by running out of memory. That is a result too. If you tell the search the exception in place of the outcomes, it learns to avoid that region.
#
# ### Exercise 1 (practice): the loop
#
# Make a search from `options`, and run `n` trials of `objective`. If the objective raises an exception, tell that and go on. Return `search.study.hypervolumes()`, the hypervolume after each trial.


# %%
def run_search(options, objective, n):
    """The hypervolume after each of n trials."""
    ### BEGIN SOLUTION
    search = Search(**options)
    for _ in range(n):
        params = search.ask()
        try:
            outcomes = objective(**params)
        except Exception as error:
            outcomes = error
        search.tell(params, outcomes)
    return search.study.hypervolumes()
    ### END SOLUTION


# %%
check("13.loop", run_search)

# %% [markdown]
# The library's `optimize` is that loop with a progress bar, and makes the same trials as `run_search(options, objective, 30)` does.
# A search takes some seconds, so we keep each finished one. If you press Stop, only the search that was running is lost.

# %%
finished = {}


def run(**choices):
    settings = options | choices
    key = (objective, repr(settings))
    if key not in finished:
        finished[key] = optimize(objective, **settings, progress=False)
    return finished[key]


# %% [markdown]
# Now let the two engineers compete, three times over. In each repeat they share 8 starting points, fixed by the `seed`, and have 22 more trials. The cell trains 180 models, so give it half a minute.

# %% alt="Hypervolume against evaluations for three repeats of qNEHVI and of random search. Each pair shares its first 8 evaluations. By evaluation 30, qNEHVI is higher on average." slide="From the same start, qNEHVI ends above random search" changes=[["[0, 1, 2]", "[7, 8, 9]"], ["n_iter=22", "n_iter=8"]]
seeds = [0, 1, 2]
runs = {
    name: [run(acquisition=name, seed=seed, n_iter=22) for seed in seeds]
    for name in ("qnehvi", "random")
}
studies.hypervolumes(runs)

# %% [markdown]
# Each pair of lines shares its start. After it, random search rises only now and then, while qNEHVI rises in many small steps. Here are the final hypervolumes, in thousandths.
# Yours may differ a little: on another machine, rounding can change one choice, and with it all the later ones.

# %% tags=["nbval-ignore-output"]
final = pd.DataFrame({studies.NAMES[n]: [1000 * s.hypervolume() for s in runs[n]] for n in runs})
pd.concat([final.set_axis([f"seed {seed}" for seed in seeds]), final.agg(["mean"])]).round(1)

# %% [markdown]
# On average qNEHVI is ahead. Section 3 asks how much three repeats on one model can show.
#
# Where does the lead come from? Look at the trials after the start, of all three repeats.

# %% alt="Accuracy and fairness of the trials after the start. Those of qNEHVI gather along the upper right edge. Those of random search are scattered, and many coincide at an accuracy of 0.765 and a fairness of 1." slide="qNEHVI spends its trials near the front"
scores = list(boosting.REF_POINT)
later = {studies.NAMES[n]: pd.concat(s.trials.query("step > 0") for s in runs[n]) for n in runs}
pareto.clouds({name: trials[scores] for name, trials in later.items()})

# %% tags=["nbval-ignore-output"]
constant = pd.Series({name: (trials.fairness == 1).mean() for name, trials in later.items()})
constant.round(2).to_frame("share of constant classifiers")

# %% [markdown]
# qNEHVI's trials gather along the upper right edge. About half of the random ones lie on top of each other, at an accuracy of 0.765 and a fairness of 1, which is the answer to the prediction. Their trees were too few or too weak to accept anybody, which is perfectly fair and of no use.
#
# Such models can mislead a search too. Lesson 12 gave each objective its own Gaussian process. Near a constant classifier, the GP of fairness is sure of a perfect value, and the GP of accuracy allows that a good one is possible.
# Taken as independent, they predict a large gain. Neither knows that a model loses its perfect fairness as soon as it starts to accept people.
#
# The library has four [safeguards](../docs/search.md#safeguards-against-useless-models), which `plain=True` turns off.
#
# - It fits a third GP, to the area that each trial covers on its own, and weights the acquisition by that prediction.
# - While most trials have the same outcome, it goes on drawing at random. That is why the two methods share some points after their start.
# - It keeps its first trials well apart. Otherwise it might polish the first mediocre model that it finds, and miss a better region.
# - When the hypervolume stalls all the same, it makes a **far draw**: a random configuration, far from all the trials so far.
#
# Before we call it a success, see who pays. From the three searches we pick the most accurate model whose gap is under three points. We compare it with the usual model on the test rows, which no search has seen.

# %% tags=["nbval-ignore-output"] alt="Three rates of women and men under the usual and the tuned model. Tuning brings the acceptance rates together, raises the true-positive rate of women, and lowers that of men and the precision for women." slide="The tuned model closes the gap, and men with a high income pay"
guided = next(iter(runs.values()))
fair_enough = [t for study in guided for t in study.history if t.outcomes["fairness"] > 0.97]
pick = max(fair_enough, key=lambda trial: trial.outcomes["accuracy"])

models = {"usual": usual | {"penalty": 0}, "tuned": pick.params}
accepted = {name: objective.decisions(objective.X_test, **models[name]) for name in models}
accuracy = {name: np.mean(accepted[name] == objective.test.y) for name in models}
print("accuracy: usual {usual:.2f}, tuned {tuned:.2f}".format(**accuracy))
rates = group_rates(accepted, objective.test)
who_pays(rates)

# %% [markdown]
# The acceptance rates now nearly agree, because more women and fewer men are accepted. Accuracy falls by only a few points, but the other two panels show larger changes. By the true-positive rates, a man with a high income is now refused far more often than such a woman.
# By the precision, an accepted woman is less likely to have a high income than before. The search improved the two numbers that we gave it, and no others.
#
# The cell that runs the searches is yours to change. The text describes it as it first stood.
#
# - Take the seeds `[7, 8, 9]`. Does qNEHVI win every repeat?
# - Set `n_iter=8`. How much of its lead is left on a smaller budget?
#
# In a search of your own, `log="search.jsonl"` keeps each trial in a file, from which the same call resumes after a crash. A fixed limit becomes a constraint with `at_least={"fairness": 0.95}`. [The manual](../docs/search.md) has the other options.

# %% tags=["claims"]
assert final["qNEHVI"].mean() > final["random"].mean() + 0.5
assert all(a.history[:8] == b.history[:8] for a, b in zip(*runs.values(), strict=True))
assert 0.4 < constant["random"] < 0.65 and constant["qNEHVI"] < constant["random"] - 0.15
before, after = rates.loc["usual"], rates.loc["tuned"]
change = after - before
assert change.selection_rate["Female"] > 0 > change.selection_rate["Male"]
assert np.ptp(after.selection_rate) < 0.05 and 0 < accuracy["usual"] - accuracy["tuned"] < 0.05
assert after.true_positive_rate["Female"] > after.true_positive_rate["Male"] + 0.1
assert change.precision["Female"] < -0.1

# %% [markdown]
# ## 3. Is the lead real? (10 minutes)
#
# To compare two methods, repeat both searches, with new starting points each time. A **win** is a final hypervolume above that of random search
# *in the same repeat*. Both sides had the same start, so a lucky start helps neither. Equal hypervolumes are a **tie**, which says
# nothing about who is better, and is left out. The other repeats are *decided*.
#
# Each repeat has its own random draws, so the number of wins is binomial, like the number of heads from a biased coin. The probability $\rho$ of a win is the **win rate**.
# An *experiment* is a whole set of repeats. The Clopper–Pearson interval is a range of rates, computed from the wins, that misses the true rate in at most a share `epsilon` of experiments: 0.05 for a 95% interval.
#
# <!-- slide: Seven wins in ten repeats show nothing -->
#
# A method is shown to be better only if the whole 95% interval of its win rate lies above one half. On paper: 7 wins, 1 tie
# and 2 losses give a rate of 7/9, but an interval from 0.40 to 0.97. Ten repeats have shown nothing, and three never can: three wins give an interval from 0.29 to 1.
#
# ### Exercise 2 (practice): the interval of a win rate
#
# `ours` and `control` are arrays with the final hypervolume of each repeat. Call `bounds.clopper_pearson(wins, decided, epsilon)`, which returns `(low, high)`.


# %%
def win_interval(ours, control):
    """The 95% interval (low, high) for the win rate."""
    ### BEGIN SOLUTION
    wins, losses = np.sum(ours > control), np.sum(ours < control)
    return bounds.clopper_pearson(wins, wins + losses, 0.05)
    ### END SOLUTION


# %%
check("13.win_interval", win_interval)

# %% [markdown]
# All our repeats train and score on the same rows, so together they are still one sample of people. Their interval speaks of the search's own luck, on this model and these rows.
#
# For other models, see [the benchmark](../docs/benchmarks.md#the-search), whose figures are recorded. Over 20 repeats, our search has a higher median than random search on this model, by about 8%: three repeats can be far off that. It leads by about 20% on a random forest, and also on three standard test functions.
# Yet on both models, a run or two end below the median of random search. And on a small network whose scores differ by luck, about one run in six ends well below it. The search was also designed on these models, so run the control on yours.

# %% tags=["claims"]
assert np.allclose(bounds.clopper_pearson(7, 9, 0.05), [0.40, 0.97], atol=0.005)
assert np.allclose(bounds.clopper_pearson(3, 3, 0.05), [0.29, 1], atol=0.005)

# %% [markdown]
# ## 4. How many repeats does it take? (10 minutes, optional)
#
# ### Exercise 3 (hard): the power of an experiment
#
# Suppose that a method truly wins with probability `rho`, and never ties. The **power** of an experiment with `n` repeats is the
# chance that it shows the method to be better: that its 95% interval lies wholly above 0.5. Compute it exactly, without
# simulating. `binom.pmf(m, n, rho)` is the chance of `m` wins.


# %%
def power(n, rho):
    """The chance that n repeats show a method with win rate rho to be better."""
    ### BEGIN SOLUTION
    wins = np.arange(n + 1)
    low, _ = bounds.clopper_pearson(wins, n, 0.05)
    return binom.pmf(wins, n, rho)[low > 0.5].sum()
    ### END SOLUTION


# %%
check("13.power", power)

# %% [markdown]
# An experiment of 100 repeats needs 61 wins. So it misses a true rate of 60% more often than it finds it, and it takes about 200 repeats to find it in four experiments out of five.
# "Not shown to be better" is far from "shown to be no better".

# %% tags=["claims"]
assert bounds.clopper_pearson(60, 100, 0.05)[0] < 0.5 < bounds.clopper_pearson(61, 100, 0.05)[0]
assert round(binom.sf(60, 100, 0.6), 2) == 0.46
wins = np.arange(201)
assert (
    round(binom.pmf(wins, 200, 0.6) @ (bounds.clopper_pearson(wins, 200, 0.05)[0] > 0.5), 1) == 0.8
)

# %% [markdown]
# ## 5. Inside `ask`: maximising the acquisition (20 minutes, optional)
#
# In lessons 11 and 12 we scored every candidate, and took the best. A continuous space cannot be listed, so each `ask` has an optimisation problem of its own. That is progress, because the acquisition function costs microseconds where
# the objective may cost hours. We can try thousands of points.
#
# The search works in the **unit cube**, where each hyperparameter's range is mapped to the numbers from 0 to 1. The difficulty is that an acquisition function is nearly 0 over most of the cube, and has several narrow peaks. Random points find the slope of a
# peak, but seldom its top. So we work in rounds:
#
# <!-- slide: Maximise the acquisition in rounds of shorter steps -->
#
# 1. Score random points all over the cube, and keep the best.
# 2. Score random neighbours of that point, and move to the best of them if it is better.
# 3. Repeat step 2 with ever shorter steps.
#
# <!-- notes -->
#
# On paper, in one dimension: the acquisition is $-(\theta - 0.6)^2$, and the best random point is 0.3. Of the steps $+0.2$ and $-0.2$ the first is better, so we move to 0.5. Then $+0.1$ takes us to the top.
#
# The figure shows expected improvement for two hyperparameters, with darker shades for more. **Try** no rounds and 100 points, and then 8 rounds of 10. Then take 3 points a round, and go through the seeds.

# %% alt="Contours of expected improvement over two hyperparameters, with several peaks. A short path leads from the best random point to the top of the highest peak, the next trial." slide="A few rounds climb the peak on which they begin"
explore("13.maximise")

# %% [markdown]
# **Notice** that the rounds climb a peak with few points, but only the peak on which they began. Step 1 needs enough random points for one of them to land on the highest peak's slope.
#
# ### Exercise 4 (practice): one round
#
# `point` lies in the cube, and each row of `steps` leads from it to a neighbour. `score` takes an array with a row for each point, and returns a number for each. Return the point from which the next round starts.
# It must lie in the cube: move a neighbour that falls outside to the nearest point inside, since the best value is often at the end of its range.


# %%
def refine(score, point, steps):
    """The point after one round."""
    ### BEGIN SOLUTION
    candidates = np.clip(np.vstack([point, point + steps]), 0, 1)
    return candidates[score(candidates).argmax()]
    ### END SOLUTION


# %%
check("13.refine", refine)

# %% [markdown]
# Now in seven dimensions. We build lesson 12's EHVI on the first 20 trials of our first search, with a lengthscale of 0.5.

# %%
found = guided[0]
tried = found.space.encode([trial.params for trial in found.history[:20]])
measured = found.trials[scores][:20].to_numpy()
centre, spread = measured.mean(axis=0), measured.std(axis=0)


def acquisition(points):
    mean, sd = gaussian.posterior(tried, ((measured - centre) / spread).T, points, 0.5, 0.1)
    return 1000 * ehvi.exact(centre + spread * mean.T, np.outer(sd, spread), measured, (0.76, 0.8))


# %% [markdown]
# We compare three ways to find its peak. One scores random points only, and one is `maximising.zoom`, which runs rounds like yours. The third is BoTorch's: from each of several random points, follow the **gradient**, the direction in which the acquisition rises fastest, and keep the best end. SciPy's `minimize` does that with an algorithm called L-BFGS-B, and we give it minus the acquisition.

# %% tags=["nbval-ignore-output"] slide="Rounds and gradients both improve on many random points"
cloud = np.random.default_rng(0).random((100_000, 7))
starts = cloud[np.argsort(acquisition(cloud[:1000]))[-5:]]
climbs = [minimize(lambda x: -acquisition(x[None])[0], x, bounds=[(0, 1)] * 7) for x in starts]
ends = [maximising.zoom(acquisition, 7, 100, 9, seed)[-1] for seed in range(4)]
peaks = {
    "1,000 random points": acquisition(cloud[:1000]).max(),
    "100,000 random points": acquisition(cloud).max(),
    "4,000 points, in rounds from 4 starts": acquisition(np.array(ends)).max(),
    "gradients, from 5 starts": -min(climb.fun for climb in climbs),
}
pd.Series(peaks).round(2).to_frame("highest EHVI found, in thousandths")

# %% [markdown]
# Four thousand points in rounds do better than a hundred thousand random ones, and about as well as gradients. The library too works in rounds, from four points at once. That needs no derivatives, so whole numbers and
# categories can be rounded before they are scored. You can read it in `Box.best`, in `fairkit/mobo/domains.py`.

# %% tags=["claims"]
few, many, rounds, gradients = peaks.values()
assert few <= many < rounds and rounds > 0.9 * gradients

# %% [markdown]
# ## Open question
#
# <!-- slide: What does a report of the best model tell an applicant? -->
#
# The lender's report could truthfully say: "we searched thirty models, and chose one with a fairness of 0.99." A woman who would have repaid, and was refused, reads it. What has she
# been told about how the *next* thousand applicants will be treated?
#
# <!-- notes -->
#
# What would you want the report to add, and who should have chosen the reference point?
#
# ## Summary
#
# <!-- slide: Summary: running a search -->
#
# - A search is a loop of fit, acquire, evaluate and append.
# - On our model it gains by spending fewer trials on constant classifiers. It beats random search in most runs, but not in all, and on another model it may not.
# - The acquisition function is cheap, so we score many points, and refine the best (section 5).
#
# <!-- slide: Summary: judging a search -->
#
# - Score the winner again on fresh rows, and see who pays.
# - Compare methods over many repeats with shared starting points. Count ties apart, and give an interval.
#
# <!-- notes -->
#
# [Lesson 14](14_capstone.ipynb) bounds the gap of the winner. [Lesson 24](24_thesis_experiments.ipynb) reruns a published study of this search, with 100 repeats.

# %% [markdown]
# ## Check yourself

# %% [markdown] tags=["question"]
# A search has tried a constant classifier, which is perfectly fair. Why may it keep trying configurations near that one?
#
# - [ ] Because fairness counts for more than accuracy in the hypervolume.
#   > From the majority rate, a constant classifier covers no area at all.
# - [x] Its two GPs are independent.
#   > One promises perfect fairness and the other allows good accuracy. Neither knows that a model cannot have both there.
# - [ ] Because a search always stays near its starting points.
#   > It goes wherever the acquisition is highest, however far that is.

# %% [markdown] tags=["question"]
# Against random search, a method has 7 wins, 1 tie and 2 losses. Is it shown to be better?
#
# - [ ] Yes, since it has more wins than losses.
#   > A fair coin does that too, quite often. The interval of the win rate must lie above one half.
# - [ ] No, this shows that it is no better.
#   > The interval reaches up to 0.97. Ten repeats have too little power to show either.
# - [x] Not yet: it needs more repeats.
#   > With the tie left out, the interval runs from 0.40 to 0.97, and includes one half.

# %% [markdown] tags=["question"]
# On one split of one table, a search beats random search in 90 of 100 repeats. What does the interval of that win rate cover?
#
# - [x] The luck of the two searches, on this model and these rows.
#   > Only the seeds changed. Another model, or other people, would need an experiment of their own.
# - [ ] The luck of the searches, and of which people are in the table.
#   > Every repeat used the same people, so a hundred repeats are still one sample of them.
# - [ ] Any model with as many hyperparameters.
#   > The lead depends on the model: on how many of its configurations are useless, and on the noise in its scores.

# %% [markdown]
# ## Notation
#
# | Symbol | Meaning |
# | --- | --- |
# | $\theta$ | a configuration, or the point of the unit cube that stands for it |
# | $\rho$ | the true win rate of a method against random search |
#
# ## What this does not promise
#
# - The lead of section 2 is for one model, these ranges and 30 trials. Narrower ranges, which leave out the constant classifiers, would help random search.
# - Nothing here guarantees the gap on new people.
# - The model reads marital status, race and native country. A US lender may not use these to judge an applicant, however small the gap ([lesson 21](21_law.ipynb)).
#
# ## Further reading
#
# - First `fairkit/reference/search.py`, the loop on BoTorch as it comes. Only then `fairkit/mobo/`, which adds the safeguards, constraints and logs.
# - Daulton, Balandat and Bakshy, [*Parallel Bayesian Optimization of Multiple Noisy Objectives with Expected Hypervolume Improvement*](https://arxiv.org/abs/2105.08195), NeurIPS 2021: qNEHVI.
# - Perrone and others, [*Fair Bayesian Optimization*](https://arxiv.org/abs/2006.05109), 2020: tuning with fairness as a constraint.
# - [The search](../docs/search.md): the options of `optimize`.
