# %% [markdown]
# # 12 · Expected hypervolume improvement
#
# The lender's committee still cannot agree on how much accuracy a smaller gap between women and men is worth. So it asks its analyst for the whole Pareto front, and
# will argue afterwards. Each model takes a day to evaluate, and every trade-off that the analyst misses is one that the applicants will never be offered.
# **Which configuration should she try next, when there are two things to improve?**
#
# <!-- slide: Which adds more to the front: the safe or the uncertain one? -->
#
# **Predict.** A front holds a model with 81% accuracy and 90% fairness. One untried configuration is almost sure to reach 82 and 90. Another is
# expected at 80 and 88, give or take 4 and 8. Which adds more to the front, on average?
#
# <!-- notes -->
#
# **Goals.** By the end you can
#
# - compute the expected gain in hypervolume by simulation and by an exact formula, and check both against the BoTorch library;
# - after the optional sections, value a batch of configurations without counting any gain twice, and explain how a lucky measurement misleads a search, and what qNEHVI and ParEGO do.
#
# **Before you start.** Hypervolume from [lesson 10](10_pareto_and_hypervolume.ipynb). The posterior and expected improvement from
# [lesson 11](11_gaussian_processes.ipynb).
#
# **Time.** About 120 minutes, of which the core takes 60. The core is sections 1 to 3. For two sittings, break after section 3.

# %%
import numpy as np
import pandas as pd

from fairkit import mobo
from fairkit.course import check, explore, set_up
from fairkit.course.algorithms import ehvi, gaussian, scalarising
from fairkit.course.algorithms.searching import search
from fairkit.course.examples.lender import Lender, offers, threshold_pairs
from fairkit.plots import diagrams, pareto
from fairkit.plots.who_pays import who_pays

set_up()

# %% [markdown]
# ## 1. One more model, on paper (10 minutes)
#
# With one objective, a result improved on the best value so far. With two there is no best value, but there is a front $F$, and lesson 10 gave it a number.
#
# <!-- slide: With two objectives, improvement is added area -->
#
# The **hypervolume improvement** of a new outcome $v$ is the area that it adds to the front $F$:
#
# $$\mathrm{HVI}(v) = \mathrm{HV}(F \text{ with } v) - \mathrm{HV}(F)$$
#
# <!-- notes -->
#
# We keep three of lesson 10's models, and its reference point. Suppose that a new model scores 83 and 94.

# %% alt="The staircase that cautious, middle and bold cover, and a new model at (83, 94). It adds an L-shaped area above and to the right of middle." slide="A new model adds only the area that was not yet covered"
table = offers().loc[["cautious", "middle", "bold"]]
front, ref = table.to_numpy(), np.array([76, 70])

pareto.gains(table, {"new": (83, 94)}, ref)
table

# %% [markdown]
# The staircase under the three named models was covered already. The L-shaped orange area between it and "new" is the improvement. It is never negative. For a dominated outcome, which lies inside the staircase, it is 0.
#
# ### Exercise 1 (recall): an improvement by hand
#
# What is the added area, in the figure's units?

# %%
added = (81 - 78) * (94 - 90) + (83 - 81) * (94 - 80)  # SOLUTION

# %%
check("12.by_hand", added)

# %% [markdown]
# ## 2. Average over what might happen (20 minutes)
#
# The analyst must choose before she knows the outcome. As in lesson 11, she fits one Gaussian process (GP) to accuracy and another to fairness. For an untried configuration, a **candidate**,
# they give two independent normal posteriors: $v_1$ has mean $\mu_1$ and standard deviation $\sigma_1$, and $v_2$ has $\mu_2$ and $\sigma_2$.
#
# <!-- slide: EHVI is the mean added area under the posterior -->
#
# The acquisition function is the **expected hypervolume improvement**:
#
# $$\mathrm{EHVI} = \mathrm{E}\big[\mathrm{HVI}(v)\big]$$
#
# <!-- notes -->
#
# The simplest way to find an expectation is to draw many outcomes and average. That is called **Monte Carlo**, after the casino.
#
# **Step 1.** Draw $N$ pairs $(Z_1, Z_2)$ of standard normal numbers.
#
# **Step 2.** Turn each pair into an outcome, $v_j = \mu_j + \sigma_j Z_j$.
#
# **Step 3.** Find each outcome's improvement, *on its own*, and take the mean. The draws are alternatives: the candidate will have only one outcome.
#
# ### Exercise 2 (practice): EHVI by Monte Carlo
#
# Step 1 is done for you: `normals` has $N$ rows of two. (A search uses the same draws for every candidate, so that none wins by luck.) Call `mobo.hypervolume(points, ref)`.
# `front` is a NumPy array with a row for each model.


# %%
def monte_carlo(mean, sd, front, ref, normals):
    """An estimate of the EHVI of one candidate. `mean` and `sd` hold two numbers each."""
    ### BEGIN SOLUTION
    after = [mobo.hypervolume(np.vstack([front, v]), ref) for v in mean + sd * normals]
    return np.mean(after) - mobo.hypervolume(front, ref)
    ### END SOLUTION


# %%
check("12.monte_carlo", monte_carlo)

# %% [markdown]
# Here are the two candidates of the prediction, with 100,000 draws.

# %% slide="A candidate whose mean is dominated can be the better trial"
normals = np.random.default_rng(0).standard_normal((100_000, 2))
candidates = {"safe": ((82, 90), (0.1, 0.1)), "uncertain": ((80, 88), (4, 8))}

worth = pd.DataFrame(index=list(candidates))
worth["HVI of the mean"] = [ehvi.improvement(mean, front, ref) for mean, _ in candidates.values()]
worth["Monte Carlo"] = [ehvi.monte_carlo(*c, front, ref, normals) for c in candidates.values()]
worth.round(1)

# %% [markdown]
# That settles the prediction. The uncertain candidate's mean would add nothing, yet on average it adds half as much again as the safe one. Its bad draws cost nothing, and its good ones gain a lot.
#
# The explorer starts at this candidate. **Try** a smaller standard deviation. Then move the mean beyond the front, and vary the standard deviation again.

# %% alt="Left, draws of a candidate around (80, 88) over the covered staircase; about half add area. Right, the Monte Carlo estimate settles on the exact 15.4 as the draws rise to 10,000." slide="Monte Carlo averages the added area over many draws"
explore("12.candidate")

# %% [markdown]
# **Notice** that a candidate with a dominated mean owes all its EHVI to its uncertainty. One whose mean lies beyond the front keeps part of its EHVI when the uncertainty is gone: the improvement of its mean. So EHVI both explores and exploits. Notice also how slowly the estimate on
# the right settles. The error of a mean of $N$ draws shrinks like $1/\sqrt{N}$, so one more digit costs a hundred times the draws. The line labelled "exact" needs no draws at all: the next section computes it.
#
# (A few draws have a fairness above 100%. A normal posterior does not know that the objectives have limits.)

# %% tags=["claims"]
assert worth["HVI of the mean"].tolist() == [10, 0]
assert 1.45 < worth["Monte Carlo"]["uncertain"] / worth["Monte Carlo"]["safe"] < 1.6
assert ehvi.exact((80, 88), (0.1, 0.2), front, ref) < 0.01
assert (
    abs(ehvi.exact((83, 94), (0.1, 0.2), front, ref) - ehvi.improvement((83, 94), front, ref)) < 0.1
)

# %% [markdown]
# ## 3. The exact answer, by boxes (30 minutes)
#
# The added area had an awkward shape. So we cut the *uncovered* region into simple pieces, once, before any outcome is drawn. Cut upwards at each model's accuracy.

# %% alt="The region above the staircase, cut by vertical lines at accuracies of 76, 78, 81 and 86 into four boxes that are open at the top." slide="Cut the uncovered region into boxes"
edges = ehvi.boxes(front, ref)
pareto.boxes(table, edges)
pd.DataFrame(edges, index=[f"box {n}" for n in (1, 2, 3, 4)], columns=["left", "right", "floor"])

# %% [markdown]
# Three models make four **boxes**. Each has a left side, a right side and a floor, and none has a ceiling. A box's floor is the fairness of the model at its *right* side. The last box has no such model: it stands on the
# reference point's fairness, and runs to infinity.
#
# ### Exercise 3 (practice): the boxes
#
# In this exercise, no row of `front` is dominated, all are better than `ref` in both objectives, and they are sorted by rising accuracy. Infinity is `np.inf`.


# %%
def boxes(front, ref):
    """An array with a row of (left, right, floor) for each box, from left to right."""
    ### BEGIN SOLUTION
    left = [ref[0], *front[:, 0]]
    right = [*front[:, 0], np.inf]
    floor = [*front[:, 1], ref[1]]
    return np.column_stack([left, right, floor])
    ### END SOLUTION


# %%
check("12.boxes", boxes)

# %% [markdown]
# Write $(a)_+$ for $\max(a, 0)$. First take an outcome $v$ that is known.
#
# **Step 1.** Inside one box, the outcome covers a rectangle. Its height is $(v_2 - \text{floor})_+$.
#
# **Step 2.** Its width is how far $v_1$ passes the left side, less how far it passes the right side: $(v_1 - \text{left})_+ - (v_1 - \text{right})_+$. For our new model and box 2, that is $5 - 2 = 3$, the whole
# width of the box.
#
# <!-- slide: The added area is a sum of widths times heights -->
#
# The boxes do not overlap, so their rectangles add up. With $(a)_+ = \max(a, 0)$:
#
# $$\mathrm{HVI}(v) = \sum_{\text{boxes}} \big[(v_1 - \text{left})_+ - (v_1 - \text{right})_+\big] \cdot (v_2 - \text{floor})_+$$
#
# <!-- notes -->
#
# Lesson 11 gave a formula for $\mathrm{E}[(v_j - b)_+]$, the expected improvement of objective $j$ over any level $b$. Call it $\mathrm{EI}_j(b)$. It is all that you need.
#
# ### Exercise 4 (hard): exact EHVI
#
# Take the expectation of this sum, for independent normal $v_1$ and $v_2$. The answer follows the exercise, so try before you read on.
# `edges` is the table of boxes. `gaussian.expected_improvement(mean, sd, best)` takes an array of levels as `best`, and gives 0 at infinity.


# %%
def exact(mean, sd, edges):
    """The EHVI of one candidate. `mean` and `sd` hold two numbers each."""
    ### BEGIN SOLUTION
    left, right, floor = edges.T
    ei = gaussian.expected_improvement
    widths = ei(mean[0], sd[0], left) - ei(mean[0], sd[0], right)
    return widths @ ei(mean[1], sd[1], floor)
    ### END SOLUTION


# %%
check("12.exact", exact)

# %% [markdown]
# The expectation of a sum is the sum of the expectations, so we can take the boxes one at a time.
#
# <!-- slide: Exact EHVI is a sum of products of ordinary EIs -->
#
# A box's width depends only on $v_1$, and the height only on $v_2$. These are independent, so their expectations multiply. Each $(\dots)_+$ becomes an EI:
#
# $$\boxed{\mathrm{EHVI} = \sum_{\text{boxes}} \big[\mathrm{EI}_1(\text{left}) - \mathrm{EI}_1(\text{right})\big] \cdot \mathrm{EI}_2(\text{floor})}$$
#
# <!-- notes -->
#
# No outcome passes infinity, so $\mathrm{EI}_1(\infty) = 0$ in the last box.
#
# We now have two answers that were reached in different ways. For a third we ask **BoTorch**, a library for Bayesian optimisation that is built on PyTorch, and that has an exact EHVI of its own.
# One example could agree by accident, so we add five random fronts, each with a random candidate.

# %%
from fairkit.course.algorithms.botorch_ehvi import botorch_ehvi

rng = np.random.default_rng(1)
problems = [(*candidate, front) for candidate in candidates.values()]
for size in (1, 2, 5, 10, 30):
    points = rng.uniform((74, 65), (86, 100), (size, 2))  # some are dominated, or below ref
    problems.append((rng.uniform((80, 85), (86, 100)), rng.uniform(1, 5, 2), points))

answers = pd.DataFrame(index=[*candidates, *(f"random {n}" for n in range(1, 6))])
answers["boxes"] = [ehvi.exact(*problem, ref) for problem in problems]
answers["BoTorch"] = [botorch_ehvi(*problem, ref) for problem in problems]
answers["Monte Carlo"] = [ehvi.monte_carlo(*problem, ref, normals) for problem in problems]
answers

# %% [markdown]
# The boxes agree with BoTorch, to nine digits before rounding, and Monte Carlo is within 2% of both.

# %% tags=["claims"]
assert np.allclose(answers["boxes"], answers["BoTorch"], rtol=1e-9, atol=0)
assert np.allclose(answers["Monte Carlo"], answers["BoTorch"], rtol=0.02, atol=0)

# %% [markdown]
# Why keep Monte Carlo, then? Because it still works when the question gets harder. If the tried models were measured with noise, the front is uncertain too, so each draw also takes a front from the posterior.
# If several candidates are evaluated at once, each draw counts the area that they add together. EHVI with both changes is called **qNEHVI**, and it is the default of our library's search.
#
# [The next lesson](13_tuning_a_fair_network.ipynb) runs that search on a real model, and needs no more than this. The optional sections work through both changes, and a rival method.
#
# ## 4. Batches (15 minutes, optional)
#
# With $Q$ computers, the analyst can evaluate a **batch** of $Q$ configurations a day. It is tempting to take the $Q$ candidates
# with the highest EHVI. Leave uncertainty aside for a moment, and say that the first of two will reach 83 and 94. **Try** to place the second so that the *sum* of their separate improvements is a poor guide, and then so that it is exact.

# %% alt="Two new models at (83, 94) and (85, 88) over the staircase. Their added areas of 40 and 32 overlap, so together they add 56, not 72." slide="Adding separate improvements counts the overlap twice"
explore("12.batch")

# %% [markdown]
# **Notice** that the sum counts the overlap twice. Two copies of one model seem twice as good as one, although the second adds nothing. And the candidates with the highest EHVI usually *are* near copies, because similar
# configurations have similar posteriors.
#
# <!-- slide: A batch is valued by its joint improvement -->
#
# The **joint improvement** of a batch is the area that its outcomes add together. Its expectation is called **qEHVI**:
#
# $$\mathrm{qEHVI} = \mathrm{E}\big[\mathrm{HV}(F \text{ with all } Q \text{ outcomes}) - \mathrm{HV}(F)\big]$$
#
# <!-- notes -->
#
# Papers write the size of a batch as a small q, which gives the method its name.
#
# The two ways of counting can disagree about which batch is better.

# %%
batches = {"near copies": [(83, 94), (83, 93)], "far apart": [(83, 94), (87, 82)]}
counted = pd.DataFrame(index=list(batches))
counted["sum"] = [ehvi.improvement(batch, front, ref).sum() for batch in batches.values()]
counted["joint"] = [ehvi.joint_improvement(batch, front, ref) for batch in batches.values()]
counted

# %% [markdown]
# The sum prefers the near copies, and the joint improvement prefers the pair that is far apart.
#
# There are too many possible batches to try them all. So a batch is filled **greedily**, one place at a time: each place goes to the candidate that adds most to the front and to those chosen before it.
#
# ### Exercise 5 (practice): fill a batch
#
# The candidates' outcomes are known here, and are the rows of `outcomes`. `ehvi.improvement(outcomes, points, ref)` gives the area that each row would add to `points` on its own.


# %%
def greedy_batch(outcomes, front, ref, size):
    """The joint improvement of a batch of `size` candidates that is filled greedily."""
    ### BEGIN SOLUTION
    points = front
    for _ in range(size):
        best = ehvi.improvement(outcomes, points, ref).argmax()
        points = np.vstack([points, outcomes[best]])
    return mobo.hypervolume(points, ref) - mobo.hypervolume(front, ref)
    ### END SOLUTION


# %%
check("12.greedy_batch", greedy_batch)

# %% tags=["claims"]
assert counted["sum"].idxmax() == "near copies" and counted["joint"].idxmax() == "far apart"

# %% [markdown]
# ## 5. Noise (20 minutes, optional, after section 4)
#
# So far we took the front as known. But an outcome is measured on a sample of people, and another sample would give other numbers. We take the real lender of lesson 10, and call its outcome on all 18,071 people the truth.
# How often does a sample of 1,000 people give a value above the truth? We try thresholds with a wide gap, and thresholds with almost none. The last two columns are shares of 4,000 samples.

# %% slide="Near a gap of 0, few samples put fairness too high"
lender, rng = Lender(), np.random.default_rng(0)
errors = pd.DataFrame(columns=["true fairness", "accuracy too high", "fairness too high"])
for name, config in {"wide gap": (0.5, 0.5), "almost no gap": (0.2, 0.65)}.items():
    truth, samples = lender(config)[0], lender.on_sample([config] * 4000, 1000, rng)
    errors.loc[name] = [truth[1], *(samples > truth).mean(axis=0)]
errors

# %% [markdown]
# Measured accuracy is too high about half of the time, and so is fairness where the gap is wide. At the fair end it is different. Fairness is 1 minus the *absolute* difference of two rates. When that difference is truly
# near 0, an error in either direction makes it larger, so most samples make the model look less fair than it is.
#
# Taken singly, then, these measurements do not tend to be too high. But a front keeps just the models that were measured best, and so it selects the lucky errors. We measure 40 random configurations on 1,000 people each,
# and then score their front again on everybody.

# %%
configs = threshold_pairs(np.linspace(0.05, 0.95, 37))
real_ref = (lender.majority, 0.8)


def measured_and_true(rng):
    tried = rng.choice(configs, 40, replace=False)
    measured = lender.on_sample(tried, 1000, rng)
    winners = mobo.non_dominated(measured)
    return [mobo.hypervolume(v, real_ref) for v in (measured[winners], lender(tried[winners]))]


seen, true = np.transpose([measured_and_true(np.random.default_rng(n)) for n in range(200)])
too_high, excess = np.mean(seen > true), np.mean(seen / true) - 1
print(f"the hypervolume is too high in {too_high:.0%} of 200 repeats, by {excess:.0%} on average")

# %% [markdown]
# The measured front nearly always looks better than it is, although the noise works against it at the fair end. That makes the report wrong, and it also misleads the search. Suppose that "middle" had been measured, by luck, at 85 and 96.
# A candidate near 82 and 91 would truly improve on it, but seems to be deep inside the covered area.

# %% alt="The staircase with middle measured at (85, 96). A candidate at (82, 91) lies deep inside it, and adds no area." slide="One lucky measurement hides a good candidate"
lucky = table.copy()
lucky.loc["middle"] = (85, 96)
pareto.gains(lucky, {"candidate": (82, 91)}, ref)

# %% [markdown]
# The candidate adds no area, so EHVI will avoid this part of the front for the rest of the search. The GPs can do better, since they also see the other trials. A GP with noise need not pass through its measurements (lesson 11), and if the neighbouring
# configurations did worse, its posterior mean for "middle" stays lower too. **Noisy EHVI** uses that posterior in place of the measurement.

# %% alt="A loop of three boxes: draw true outcomes for the tried models and the candidates, find that draw's front, and find what the candidates add to it. The results of N draws are averaged." slide="qNEHVI draws the front from the posterior too"
steps = [
    "draw true outcomes of tried models and candidates",
    "find the front of the tried models in this draw",
    "find the area that the candidates add to it",
]
diagrams.flow(steps, repeat="repeat N times, and average")

# %% [markdown]
# Each draw has a front of its own. All the outcomes of a draw are drawn together, like the curves of lesson 11, so that similar configurations get similar outcomes in it.
# With a batch of $Q$ candidates, this is **qNEHVI**, the default of our library.
#
# ### Exercise 6 (practice): qNEHVI
#
# The draws are made for you. `batches[n]` holds the outcomes of the $Q$ candidates in draw `n`, and `fronts[n]` those of the tried models in the same draw, some of which may be dominated.


# %%
def qnehvi(batches, fronts, ref):
    """An estimate of the batch's qNEHVI."""
    ### BEGIN SOLUTION
    gains = [ehvi.joint_improvement(batch, fronts[n], ref) for n, batch in enumerate(batches)]
    return np.mean(gains)
    ### END SOLUTION


# %%
check("12.qnehvi", qnehvi)

# %% [markdown]
# Say that the posterior puts each tried model where it truly is, and the candidate at 82 and 91, all give or take 1 in accuracy and 2 in fairness. To keep it short, we draw them independently.

# %% slide="If the posterior is right, qNEHVI restores the candidate's value"
mean, sd, rng = (82, 91), (1, 2), np.random.default_rng(0)
drawn_fronts = rng.normal(front, sd, (2000, 3, 2))
drawn_batches = rng.normal(mean, sd, (2000, 1, 2))
views = {
    "EHVI, on the lucky front": ehvi.exact(mean, sd, lucky, ref),
    "qNEHVI": ehvi.noisy(drawn_batches, drawn_fronts, ref),
    "EHVI, if we knew the true front": ehvi.exact(mean, sd, front, ref),
}
pd.Series(views, name="value of the candidate").round(1).to_frame()

# %% [markdown]
# One lucky measurement took the candidate's EHVI to 0. qNEHVI comes close to the EHVI on the true front, because in this example the posterior is centred on the truth. Where the luck has moved the posterior too, qNEHVI is misled as well.

# %% tags=["claims"]
assert np.allclose(errors["accuracy too high"], 0.5, atol=0.04)
assert abs(errors.iloc[0, 2] - 0.5) < 0.04 and errors.iloc[1, 2] < 0.2 < 0.99 < errors.iloc[1, 0]
assert too_high > 0.9 and excess > 0.1 and ehvi.improvement(mean, lucky, ref) == 0
fooled, noisy, informed = views.values()
assert fooled < 0.05 and abs(noisy / informed - 1) < 0.15

# %% [markdown]
# ## 6. ParEGO: new weights at every step (10 minutes, optional)
#
# With more objectives, the boxes multiply quickly. **ParEGO** (Knowles, 2006) does without them. At every step it draws new random weights, scalarises the outcomes so far, and takes one step of lesson 11's search on that single
# score. Different weights aim at different parts of the front, and take turns.
#
# A weighted sum would miss the non-convex parts, so ParEGO uses the Chebyshev score of the rescaled outcome $\tilde v$ (lesson 10, section 7). It is minus the largest weighted shortfall, $w_j\,(1 - \tilde v_j)$. That score has a flaw of its own: it sees only the larger shortfall, so a dominated model can tie with the one that dominates it.
#
# <!-- slide: ParEGO adds a little of the weighted sum to the Chebyshev score -->
#
# The **augmented** Chebyshev score breaks a tie in favour of the dominating model, with a little of the weighted sum:
#
# $$-\max_j\; w_j\,(1 - \tilde v_j) \;-\; 0.05 \sum_j w_j\,(1 - \tilde v_j)$$

# %%
pair = pd.DataFrame([[0.5, 0.9], [0.5, 0.6]], ["fairer", "less fair"], ["accuracy", "fairness"])
plain, augmented = (scalarising.chebyshev(pair.values, (0.5, 0.5), extra) for extra in (0, 0.05))
pair.assign(plain=plain, augmented=augmented)

# %% [markdown]
# The plain score cannot tell these two rescaled outcomes apart, and the augmented one prefers the fairer. The whole acquisition function is four lines.

# %%
rng = np.random.default_rng(0)


def by_parego(tried, measured, untried):
    w = rng.random()
    scores = scalarising.chebyshev(scalarising.rescale(measured), (w, 1 - w), augment=0.05)
    mean, sd = gaussian.predict(tried, scores, untried)
    return gaussian.expected_improvement(mean, sd, scores.max())


# %% [markdown]
# BoTorch's version for batches and noise is called **qNParEGO**. It keeps a GP for each objective and scalarises draws from their posteriors, with new weights for each place in the batch.

# %% tags=["claims"]
assert plain[0] == plain[1] and augmented[0] > augmented[1]

# %% [markdown]
# ## 7. Real people (15 minutes, optional, after section 6)
#
# Now the analyst searches the lender's two thresholds on the Adult census data. EHVI is an acquisition function like any other, so lesson 11's loop can run it. Our control again picks at random.

# %%
lender, configs = Lender(), threshold_pairs(np.linspace(0.05, 0.95, 37))
real_ref = (lender.majority, 0.8)


def by_ehvi(tried, measured, untried):
    means, sds = zip(
        *(gaussian.predict(tried, column, untried) for column in measured.T), strict=True
    )
    return ehvi.exact(np.transpose(means), np.transpose(sds), measured, real_ref)


def at_random(tried, measured, untried):
    return rng.random(len(untried))


# %% [markdown]
# Each method gets five random starting points and 25 choices, 20 times over. We judge it by its share of the hypervolume of all 1,369 configurations.

# %% alt="The share of the best hypervolume against the number of evaluations. EHVI and ParEGO rise together to about 95% at 30 evaluations, and random search to about 90%." slide="EHVI and ParEGO leave half as much undiscovered as random search"
outcomes = lender(configs)
most = mobo.hypervolume(outcomes, real_ref)
rng = np.random.default_rng(0)
starts = [rng.choice(configs, 5, replace=False) for _ in range(20)]

shares = {}
for name, acquisition in {"EHVI": by_ehvi, "ParEGO": by_parego, "random": at_random}.items():
    found = [search(lender, acquisition, configs, start, steps=25)[1] for start in starts]
    shares[name] = np.array([mobo.running_hypervolume(v, real_ref) for v in found]) / most
pareto.progress(shares, best=1, first=5, ylabel="share of the best hypervolume")

# %% [markdown]
# The lines are medians, and the bands hold the middle half of the repeats. EHVI and ParEGO end level, near 95%, where random search reaches about 90%. So they leave about half as much undiscovered.
# Still, with two hyperparameters and a broad region of good configurations chance does well, and in some repeats it wins. One run could have told either story, so always run the control, and always repeat.
#
# Outside a lesson, call `mobo.optimize`. It takes a function with named hyperparameters and their ranges, fits the GPs, and uses BoTorch's acquisitions. Here it runs qNEHVI, with 12 batches of two after the five starting points.


# %% tags=["nbval-ignore-output"] alt="The front that the search found, over the cloud of all pairs of thresholds. Its points lie near the upper right edge of the cloud, but miss the corner at an accuracy of 0.83 and a fairness of 1." slide="Twenty-nine evaluations come near the front, but miss its corner"
def objective(women, men):
    accuracy, fairness = lender((women, men))[0]
    return {"accuracy": accuracy, "fairness": fairness}


space = {"women": mobo.Real(0.05, 0.95), "men": mobo.Real(0.05, 0.95)}
goal = {"accuracy": lender.majority, "fairness": 0.8}  # the reference point
study = mobo.optimize(objective, space, goal, n_iter=12, batch_size=2, progress=False)

menu = study.pareto_front()[["women", "men", "accuracy", "fairness"]]
ax = pareto.clouds({"front found": menu[list(goal)]}, background=outcomes)
ax.set(xlim=(0.78, 0.86), ylim=(0.78, 1.01))
menu.round(3)

# %% [markdown]
# The table is what the committee asked for, a list of trade-offs, from 29 evaluations. In the figure, the "front found" lies near the upper right edge of all configurations, and the dots beyond it are what the search missed.
# It missed the corner, where the gap all but closes at an accuracy of 0.83, and which dominates its fairer models.
# The committee should also see what the two ends of that list mean for each group.

# %% tags=["nbval-ignore-output"] alt="Three rates of women and men at the two ends of the front. At the fairest end both groups have the same acceptance rate, which is about that of the women at the most accurate end. The men's true-positive rate is far lower than there." slide="The fairest model found accepts fewer men, and hardly any more women"
ends = {"most accurate": menu.accuracy.idxmax(), "fairest": menu.fairness.idxmax()}
rates = lender.rates({name: menu.loc[row, ["women", "men"]] for name, row in ends.items()})
who_pays(rates)

# %% [markdown]
# At the "fairest" end, far fewer men are accepted, and the women gain next to nothing, although the gap was to their disadvantage. Closing a gap so that no group is better off is called **levelling down**. It was not necessary:
# the fair end of lesson 10's front, which this search missed, accepts more women. Accuracy and a gap do not show the difference, so report each group's rates beside them.
#
# [The next lesson](13_tuning_a_fair_network.ipynb) turns
# the same call on a real model with seven hyperparameters, which no grid could cover.

# %% tags=["claims"]
assert len(configs) == 1369
*guided, chance = (np.median(runs, axis=0) for runs in shares.values())
assert all(abs(median[-1] - 0.95) < 0.02 and median[-1] > chance[-1] + 0.02 for median in guided)
assert abs(chance[-1] - 0.9) < 0.02
assert (shares["random"][:, -1] > np.minimum(shares["EHVI"], shares["ParEGO"])[:, -1]).any()
assert len(study.trials) == 29 and study.hypervolume() > 0.85 * most
change = (rates.loc["fairest"] - rates.loc["most accurate"]).selection_rate
assert change["Male"] < -0.1 and abs(change["Female"]) < 0.005
corner = outcomes[outcomes[:, 1] > 0.99].max(axis=0)[0]
assert round(corner, 2) == 0.83 and menu.query("fairness > 0.99").accuracy.max() < corner

# %% [markdown]
# ## Open question
#
# Hypervolume counts every part of the area alike. So the analyst may spend days refining models with a gap of 0.15, if that is where the area is, although no woman who applies would call them fair.
#
# <!-- slide: Who decides which part of the front matters? -->
#
# A search spends its days wherever the area is. Would you move the
# reference point, add a constraint as in lesson 11, or show the committee everything? Who is making the value judgement in each case, and would the committee know?
#
# ## Summary
#
# <!-- slide: Summary: EHVI -->
#
# - EHVI is the area that a candidate is expected to add to the front. It is expected improvement, with hypervolume as the objective.
# - Monte Carlo averages over drawn outcomes. Boxes give the exact value, as a sum of products of ordinary EIs.
#
# <!-- slide: From the optional sections: batches, noise and ParEGO -->
#
# - A batch is valued by its joint improvement, not the sum of its parts.
# - A measured front selects lucky errors. qNEHVI draws the front from the posterior as well.
# - ParEGO takes one-objective steps on an augmented Chebyshev score, with new weights each time.

# %% [markdown]
# ## Check yourself

# %% [markdown] tags=["question"]
# The posterior mean of a candidate is dominated by a model on the front. What is its EHVI?
#
# - [ ] 0, since a dominated outcome adds no area.
#   > That is the improvement of the mean. EHVI averages over all the outcomes that might happen.
# - [ ] Negative, since it is expected to be worse.
#   > A bad outcome takes nothing away from the front.
# - [x] Positive, if it is uncertain.
#   > Its good draws add area, and its bad ones cost nothing.

# %% [markdown] tags=["question"]
# You can evaluate two candidates at once. Which two should you take?
#
# - [ ] The two with the highest EHVI, each on its own.
#   > They are usually near copies, and their overlap counts only once.
# - [x] The pair that adds most together.
#   > That is qEHVI. In practice the second is chosen for what it adds to the first.
# - [ ] The best one twice, to be sure of it.
#   > Without noise, the second copy adds nothing.

# %% [markdown] tags=["question"]
# If you did section 5: forty models are each measured on a small sample. How does the hypervolume of their measured front usually compare with its true one?
#
# - [x] It is too high.
#   > The front selects the models whose errors were lucky, which is why qNEHVI draws the front too.
# - [ ] It is right, since the errors average out.
#   > Errors in accuracy average out over all forty, but the front keeps only those that were measured best.
# - [ ] It is too low, since noise lowers fairness.
#   > Noise does lower the measured fairness near a gap of 0, but in section 5's simulation, selection outweighed that.

# %% [markdown]
# ## Notation
#
# | Symbol | Meaning |
# | --- | --- |
# | $F$, $v$ | the front so far, and a new outcome |
# | $\mathrm{HVI}(v)$, $\mathrm{EHVI}$ | the hypervolume that the outcome $v$ adds, and its expectation |
# | $\mu_j$, $\sigma_j$ | the posterior mean and standard deviation of a candidate's objective $j$ |
# | $\mathrm{EI}_j(b)$ | the expected improvement of objective $j$ over the level $b$ |
# | $(a)_+$ | $\max(a, 0)$ |
# | $N$ | the number of Monte Carlo draws |
# | $Q$ | the size of a batch |
# | qEHVI, qNEHVI, qNParEGO | the acquisitions for batches; in these names, N stands for "noisy" |
#
# ## What this does not promise
#
# - "Exact" means exact for the GPs' posteriors. Those can be wrong: fairness has a sharp ridge where the gap changes sign, and our kernel expects a smooth objective.
# - The box formula treats accuracy and fairness as independent at each configuration. Both come from the same model and the same people, so they need not be.
# - qNEHVI chooses better under noise, but the outcomes in the final table are still measurements. Score the chosen model again on fresh rows.
# - Bayesian optimisation does not always beat random search. It is useful when evaluations are expensive and good configurations are rare.
#
# ## Further reading
#
# - Daulton, Balandat and Bakshy, [*Differentiable Expected Hypervolume Improvement for Parallel Multi-Objective Bayesian Optimization*](https://arxiv.org/abs/2006.05078), NeurIPS 2020: qEHVI.
# - Daulton, Balandat and Bakshy, [*Parallel Bayesian Optimization of Multiple Noisy Objectives with Expected Hypervolume Improvement*](https://arxiv.org/abs/2105.08195), NeurIPS 2021: qNEHVI.
# - Knowles, [*ParEGO: A Hybrid Algorithm with On-Line Landscape Approximation for Expensive Multiobjective Optimization Problems*](https://doi.org/10.1109/TEVC.2005.851274), IEEE Transactions on Evolutionary Computation, 2006.
# - Calvar Seco, *Fair Machine Learning by means of Multi-Objective Bayesian Optimization with Constraints*, bachelor thesis, 2023. Read its equation 2.6 as the joint improvement of section 4, and its equation 2.7 as the score of section 6: it prints both as sums.
