# %% [markdown]
# # 09 · Tighter certificates, and how to void them
#
# <!-- slide: Two consultants offer a smaller bound. Whose can be used? -->
#
# The bank of lesson 04 has an encoder whose true total variation is 0.35, and 10,000 records with which
# it could only promise about 0.55. Two consultants offer to do better with the same records. The first
# has a new proof. The second will try 50 encoders and hand over the one with the best certificate.
# **Whose smaller number may the bank put into its contracts?**
#
# <!-- slide: Predict: how often is the best of 50 certificates false? -->
#
# **Predict.** Suppose that all 50 encoders are equally unfair. Each certificate is false less than 1% of the time, well within its 95%
# confidence, and independently of the others. How often is the best of them false: at most 5% of the time, about 30%, or about 90%?
#
# <!-- notes -->
#
# **Goals.** By the end you can
#
# - prove a bound that needs no lemmas;
# - void a certificate by choosing, repair it, and recognise the case that the repair does not cover;
# - (optional) say which lemma wastes most, what many cells still cost, and how exact binomial tails can save about half of the rows.
#
# **Before you start.** TV from [lesson 02](02_optimal_adversary.ipynb), Hoeffding's inequality and the union bound from
# [lesson 03](03_confidence_bounds.ipynb), and the three lemmas from [lesson 04](04_certificate.ipynb). The examples use the fair tree of [lesson 05](05_fair_tree.ipynb).
#
# **Time.** About 120 minutes, of which the core takes 60. For two sittings, break after section 4.

# %%
import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.stats import binom

import fairkit as fk
from fairkit import bounds
from fairkit.course import check, explore, set_up
from fairkit.course.examples.town import draw_counts, town
from fairkit.plots.coverage import kept_shares, upper_bounds
from fairkit.plots.diagrams import flow, row_split

set_up()

# %% [markdown]
# The town of lesson 02 is our population again, so that we know the truth.

# %%
population = town().to_numpy()
truth = bounds.total_variation(population)

# %% [markdown]
# ## 1. Where the slack goes (8 minutes, optional)
#
# The **slack** of a bound is its distance from the truth. To see each lemma's part in it, we take luck out of
# the picture: the bank's three sets of rows get exactly the town's shares. Then we compute TV from the true values, and replace them
# by the lemmas' bounds, one lemma at a time.

# %% slide="Each of the three lemmas adds its own slack"
train, validation, test = (np.round(population * rows / 300) for rows in (6300, 2700, 1000))

p, true_alpha = population.sum(axis=1) / 300, [1.5, 0.75]
only_cells = 2 * p @ bounds.cell_bounds(validation, true_alpha, 0.04) - 1
with_rates = 2 * p @ bounds.cell_bounds(validation, bounds.base_rate_bounds(train, 0.005), 0.04) - 1
steps = [truth, only_cells, with_rates, bounds.lemma_bound(train, validation, test)]

names = ["the truth", "Lemma 2: each cell", "Lemma 1: group shares", "Lemma 3: the sum"]
pd.DataFrame({"bound so far": steps, "added": np.diff(steps, prepend=truth)}, names)

# %% [markdown]
# Lemma 2 adds the most, because it prepares for the worst luck in every cell at once. In a real sample some cells
# err upwards and some downwards, and much of that cancels. But the other two lemmas together add more than half of the slack.
# Each pays for its own bad luck, on its own part of the rows. Dividing $\varepsilon$ differently among them cannot mend this. We need to
# estimate **one** number in place of many.

# %% tags=["claims"]
added = np.diff(steps)
assert added.argmax() == 0 and added[1:].sum() > added.sum() / 2 and 0.52 < steps[-1] < 0.58

# %% [markdown]
# ## 2. One set in place of many cells (15 minutes)
#
# Each of the three lemmas pays for its own bad luck, and Lemma 2 does so in every cell. We would rather estimate just one number.
# Here are the town's shares again, with the men's share minus the women's in the last column.

# %% slide="Men are over-represented in two of the four jobs"
shares = town() / town().sum()
shares.assign(difference=shares["men"] - shares["women"])

# %% [markdown]
# <!-- slide: The gap of a set of cells is a difference of two shares -->
#
# For a set $B$ of cells, write $p_s(B)$ for the share of group $s$ that falls in any of them, and
#
# $$D(B) = p_1(B) - p_0(B).$$
#
# This is the gap, with its sign, of the classifier that accepts $B$. It is the sum of the cells' differences over $B$.
#
# <!-- slide: TV is the gap of one fixed set of cells -->
#
# The gap is largest for the set $A$ of all cells in which men are over-represented, so that $p_1(i) > p_0(i)$. That is lesson 02's result in other words:
#
# $$\mathrm{TV} = \max_B D(B) = D(A).$$
#
# <!-- notes -->
#
# In the town $A$ is the technical jobs and the trades, and $D(A) = 0.15 + 0.20 = 0.35$. So TV is just a difference of two shares, *if you know $A$*.
#
# ### Exercise 1 (recall): the gap of a set
#
# `counts` has a row for each cell and a column for each group. `chosen` is an array with `True` for each cell in the set. Keep the sign.


# %%
def set_gap(counts, chosen):
    """D(B): group 1's share in the chosen cells, minus group 0's."""
    ### BEGIN SOLUTION
    share_0, share_1 = counts[chosen].sum(axis=0) / counts.sum(axis=0)
    return share_1 - share_0
    ### END SOLUTION


# %%
check("09.set_gap", set_gap)

# %% [markdown]
# The bank does not know $A$. It has only a sample, and we put a hat on what is computed from that: $\hat D(B)$ is the gap of $B$ in the sample,
# and $\widehat{\mathrm{TV}}$ the sample's TV. We know the truth, so we can compare $\widehat{\mathrm{TV}}$ with $\hat D(A)$ in a few small samples.

# %% slide="The sample's TV is never below the sample's gap of A"
rng = np.random.default_rng(0)
samples = np.array([draw_counts(population, 300, rng) for _ in range(1000)])
differences = samples / samples.sum(axis=1, keepdims=True) @ [-1, 1]  # by sample and cell

on_A = differences[:, 2:].sum(axis=1)
estimates = np.array([bounds.total_variation(sample) for sample in samples])
pd.DataFrame({"gap of A": on_A, "TV of the sample": estimates}).head(8)

# %% [markdown]
# Mostly the two are equal. They differ when chance puts the wrong group ahead in a cell, usually the offices. The sample then has a
# better set than $A$, and its TV is *larger*. It is never smaller, and the proof rests on that.

# %% tags=["claims"]
assert np.allclose(shares["men"] - shares["women"], [-0.3, -0.05, 0.15, 0.2])
assert (estimates >= on_A - 1e-12).all() and 0.5 < np.isclose(estimates, on_A).mean() < 0.95
assert not np.allclose(estimates[:8], on_A[:8])
assert (np.sign(differences) != [-1, -1, 1, 1]).mean(axis=0).argmax() == 1

# %% [markdown]
# ## 3. The direct bound (25 minutes)
#
# The lemmas gave each part of the rows its own job. The new bound pools the validation and test rows, which were both held out, into one table of $n_0$ women and $n_1$ men.

# %% alt="A bar of the bank's 10,000 rows in two parts: 63% training rows that fit the encoder, and 37% held-out rows that are counted in one table for the direct bound." slide="The direct bound counts all held-out rows in one table"
row_split({"training": 6300, "held out": 3700}, ["fit the encoder", "count cells by groups, once"])

# %% [markdown]
# <!-- slide: Step 1: the set A is unknown, but fixed -->
#
# **Step 1.** The set $A$ depends on the encoder and on the population, but not on the held-out rows. It is unknown, but it is *fixed*.
#
# <!-- slide: Step 2: its gap in the sample is a sum of independent terms -->
#
# **Step 2.** $\hat D(A)$ is a sum with one term for each row. A man adds $1/n_1$ if he is in $A$, and $0$ if not. A woman adds $-1/n_0$ if she is in $A$, and $0$ if not.
# Given who is a woman and who a man, the terms are independent, and the expectation of their sum is $D(A) = \mathrm{TV}$.
#
# <!-- slide: Step 3: Hoeffding limits how far that sum can fall short -->
#
# **Step 3.** Hoeffding's inequality also holds when each term $j$ lies in a range of its own width:
#
# $$P\big(\text{sum} \le \text{its expectation} - d\big) \;\le\; \exp\Big(\!-\frac{2 d^2}{\sum_j \text{width}_j^2}\Big)$$
#
# <!-- notes -->
#
# (For a mean of $n$ draws between $a$ and $b$, each width is $(b - a)/n$, which gives the form in lesson 03.) Here a woman's term has the width $1/n_0$ and a man's $1/n_1$, so
# $\sum_j \text{width}_j^2 = n_0 \cdot \frac{1}{n_0^2} + n_1 \cdot \frac{1}{n_1^2} = \frac{1}{n_0} + \frac{1}{n_1}$.
#
# <!-- slide: Step 4: solve for the margin -->
#
# **Step 4.** The squared widths add up to $1/n_0 + 1/n_1$. Set the right side to $\varepsilon$ and solve for the margin $d$. Except with probability $\varepsilon$,
#
# $$\mathrm{TV} \;\le\; \hat D(A) + d, \qquad d = \sqrt{\Big(\frac{1}{n_0} + \frac{1}{n_1}\Big) \frac{\ln(1/\varepsilon)}{2}}.$$
#
# <!-- notes -->
#
# This holds whatever the groups' sizes turn out to be, so it also holds when they are random. It does need independent terms, and so one row for each person. And the TV is that of the population which the rows were drawn from, and of no other.
#
# <!-- slide: Step 5: the sample's TV stands in for the unknown set -->
#
# **Step 5.** We cannot compute $\hat D(A)$. But $\widehat{\mathrm{TV}}$ is the largest $\hat D$ of any set, so it is at least $\hat D(A)$.
# Except with probability $\varepsilon$,
#
# $$\boxed{\mathrm{TV} \;\le\; T = \widehat{\mathrm{TV}} + d}$$
#
# <!-- notes -->
#
# This is the **direct bound**, which lesson 06 takes on trust. The proof needs $A$ to exist, and never needs to find it.
#
# ### Exercise 2 (practice): whom to recruit
#
# The held-out rows are of 300 women and 2,400 men. The bank can pay for 900 more, each drawn at random from the group that it names.
# What is the smallest margin $d$ that it can reach at $\varepsilon = 0.05$? Take $\ln(1/0.05)$ as 3, and give three decimals.

# %%
smallest_margin = np.sqrt((1 / 1200 + 1 / 2400) * 3 / 2)  # SOLUTION

# %%
check("09.recruit", smallest_margin)

# %% [markdown]
# ### Exercise 3 (practice): the direct bound
#
# `counts` has a row for each cell and a column for each group. You may call `bounds.total_variation`. Never return more than the largest gap that is possible at all.


# %%
def direct_bound(counts, epsilon):
    """The bound T on TV, from one table of held-out rows."""
    ### BEGIN SOLUTION
    n_0, n_1 = counts.sum(axis=0)
    d = np.sqrt((1 / n_0 + 1 / n_1) * np.log(1 / epsilon) / 2)
    return min(1, bounds.total_variation(counts) + d)
    ### END SOLUTION


# %%
check("09.direct_bound", direct_bound)

# %% [markdown]
# A new proof deserves a test: draw many samples from a town whose truth we know, and count the bounds that fall below it.

# %% alt="A histogram of 2,000 direct bounds, centred near 0.39. Fewer than 1% lie below the true TV of 0.35." slide="The direct bound is tighter, and still keeps its promise"
rng = np.random.default_rng(1)
direct = np.array([bounds.direct_bound(draw_counts(population, 3700, rng)) for _ in range(2000)])
upper_bounds(direct, truth, xlabel="direct bound on TV")

# %% [markdown]
# The bounds gather around 0.39, where the lemmas gave about 0.55. Fewer than 1% lie below the truth, and 5% are allowed to.
# The first consultant has earned her fee. `fk.certify` computes this bound with `method="direct"`. Its default is the still tighter *exact* bound of section 7, which makes the same promise.

# %% tags=["claims"]
assert round(direct.mean(), 2) == 0.39 and 0 < np.mean(direct < truth) < 0.01

# %% [markdown]
# ## 4. What many cells cost (10 minutes, optional)
#
# The number of cells appears nowhere in $d$. Are cells free, then? In this explorer we cut each of the town's cells into equal pieces at
# random, which leaves the true TV as it is. **Try** the perfectly fair town, and then more rows.

# %% alt="The lemma bound, the direct bound and the TV of the sample as the town is cut into 4 to 256 cells. The lemma bound climbs to 1, while the direct bound stays a fixed margin above the slowly rising TV of the sample." slide="Many cells cost the direct bound only through the estimate"
explore("09.cells")

# %% [markdown]
# **Notice** that the line "lemmas" soon reaches 1, which says nothing. The line "direct" keeps a constant distance from "TV of the sample", but that line climbs. In a small cell chance decides which group
# is ahead, and $\widehat{\mathrm{TV}}$ counts every such accident as unfairness. This **upward bias** is what cells cost. It makes the bound
# looser, never wrong, and it is worst for a fair encoder, where *every* difference between the groups is an accident.
#
# Now for real people: fair trees of three sizes on Adult, with both certificates.

# %%
split = fk.load("adult").split()
tree = fk.FairTree(max_cells=50).fit(split.train.X, split.train.y, sensitive_features=split.train.s)

rows = {}
for k in (2, 8, 50):
    ours, papers = (fk.certify(tree.prune(k), split, method=name) for name in ("direct", "lemmas"))
    rows[k] = {"estimate": ours.estimate, "direct": ours.bound, "lemmas": papers.bound}
on_adult = pd.DataFrame(rows).T.rename_axis("cells")
on_adult.assign(ratio=on_adult.eval("(lemmas - estimate) / (direct - estimate)")).round(3)

# %% [markdown]
# The direct bound is 0.02 above the estimate at every size. The last column compares what the lemmas add: about twice as much with 2 cells, and
# over 10 times as much with 50. Both bounds describe the same cells, so a tighter bound changes nobody's decision. It helps applicants when
# it lets a better encoder pass a limit.

# %% tags=["claims"]
above = on_adult[["direct", "lemmas"]].sub(on_adult["estimate"], axis="index")
ratio = above["lemmas"] / above["direct"]
assert (above["direct"].round(2) == 0.02).all() and round(ratio[2]) == 2 and ratio[50] > 10

# %% [markdown]
# ## 5. The second consultant (20 minutes)
#
# He has $M = 50$ encoders of two cells each. Unknown to him, they are all equally unfair: each puts 45% of the women and 55% of the men into
# its first cell, so each has a TV of 0.1. They do so independently of one another. He certifies all 50 on the same 5,000 women and 5,000 men,
# and keeps the smallest bound. We let him do that a thousand times.

# %% alt="A histogram of the smallest of 50 bounds, over 1,000 repeats. About 30% lie below the true TV of 0.1." slide="Here the best of 50 correct certificates is false a third of the time"
rng = np.random.default_rng(2)
women, men = (rng.binomial(5000, share, size=(1000, 50)) / 5000 for share in (0.45, 0.55))
all_bounds = np.abs(men - women) + bounds.direct_margin(5000, 5000, epsilon=0.05)

print(f"false, of all certificates:  {np.mean(all_bounds < 0.1):.1%}")
print(f"false, of those that he keeps: {np.mean(all_bounds.min(axis=1) < 0.1):.1%}")
upper_bounds(all_bounds.min(axis=1), 0.1, xlabel="the smallest of 50 bounds")

# %% [markdown]
# That settles the prediction: about 30%. Every certificate was computed correctly, and less than 1% of them are false. But a false
# certificate is a *small* one, so whenever there is one among the 50, he is sure to pick it. This is **cherry-picking**. He has found the luckiest
# encoder, and presents it as the fairest. If each bound failed in all of the 5% that it is allowed, his would be false with probability
# $1 - 0.95^{50}$, which is 92%.
#
# <!-- slide: The repair: give each of M candidates ε / M -->
#
# The repair is the **Bonferroni correction** of lesson 03. Certify each encoder at $\varepsilon / M$. By the union bound, all $M$ certificates then hold *together*, except with probability $\varepsilon$, and
# he may pick among them in any way that he likes.
#
# <!-- notes -->
#
# **Try** 1, 5, 20 and 500 encoders, then more rows, and only then tick the box that divides $\varepsilon$.

# %% alt="A histogram of the smallest bound among several equally unfair encoders, with controls for their number, the rows and the correction. With 20 encoders and no correction, more than the allowed 5% lie below the truth."
explore("09.cherry_picking")

# %% [markdown]
# **Notice** that with five encoders the promise still holds, since Hoeffding's inequality has some room to spare. With twenty the promise is broken. More rows do not help: the luck
# shrinks, but the margin shrinks with it. The correction does help, and it is cheap, because $M$ stands inside a logarithm. Fifty candidates make the margin about 1.5 times as large.
#
# ### Exercise 4 (practice): choose honestly
#
# Give each encoder a direct bound, and return the smallest. It may be false with probability at most `epsilon`.


# %%
def best_of(tables, epsilon):
    """A valid bound for the best of several encoders. `tables` lists each one's held-out counts."""
    ### BEGIN SOLUTION
    return min(bounds.direct_bound(counts, epsilon / len(tables)) for counts in tables)
    ### END SOLUTION


# %%
check("09.best_of", best_of)

# %% [markdown]
# In the library you declare the number of `candidates`. Here is the tour's tree on Adult, as if we had planned it in advance, and as if we had compared six certificates and kept this one.
# Other seeds and other methods all count, and the library cannot count them for you.

# %%
split = fk.load("adult").split()
eight = fk.FairTree(max_cells=8).fit(split.train.X, split.train.y, sensitive_features=split.train.s)
alone, one_of_six = (fk.certify(eight, split, method="direct", candidates=M) for M in (1, 6))
print(f"planned in advance: {alone.bound:.3f}; chosen from six: {one_of_six.bound:.3f}")

# %% [markdown]
# With more than two groups, we can bound the gap of each pair of groups and report the *largest* bound, as lesson 08 does. That needs no correction. The largest bound is too low only if the bound of the
# truly worst pair is, and that is one fixed pair. Picking the worst is safe. Picking the best is not.
#
# The correction has one condition: the list must be **fixed before** the held-out rows are seen. Suppose that you look at a bound, change the encoder, and look again. Such a search is **adaptive**.
# It amounts to fitting the encoder on those rows, which breaks step 1 of the proof, and to count your tries does not mend that.
#
# <!-- slide: The cure: certify on rows that the search never saw -->
#
# There is a simple cure. Search as you like, and certify the encoder that you end with on **rows that the search never saw**.

# %% tags=["claims"]
kept = {M: np.mean(all_bounds[:, :M].min(axis=1) < 0.1) for M in (5, 20, 50)}
assert np.mean(all_bounds < 0.1) < 0.01 and kept[5] < 0.05 < kept[20] and 0.25 < kept[50] < 0.35
corrected = bounds.direct_margin(5000, 5000, 0.05 / 50)
assert np.mean(np.abs(men - women).min(axis=1) + corrected < 0.1) < 0.05
assert round(corrected / bounds.direct_margin(5000, 5000), 1) == 1.5

# %% [markdown]
# ## 6. When the correction is not enough (17 minutes, optional)
#
# Can an adaptive search really do harm? The consultant has learnt his lesson, and promises to count every encoder that he tries. He starts from two cells: the set $A$, and the rest. The town has 500 streets, which
# have nothing to do with sex or job. For each street in turn he tries swapping the two cells of its residents, and keeps the swap if the gap in the held-out rows falls.

# %% alt="A loop of three steps: change the encoder, measure it on the held-out rows, and keep the change if the gap fell. The next change starts from what those rows said." slide="An adaptive search lets the held-out rows shape the next try"
tries = ["change the encoder", "measure it on the held-out rows", "keep the change if the gap fell"]
flow(tries, repeat="the next try starts from what these rows said")

# %% [markdown]
# Here are his held-out rows, counted by street. `table` gives the counts of the encoder in which some streets are `swapped`.

# %%
rng = np.random.default_rng(3)
two_cells = population.reshape(2, 2, 2).sum(axis=1)  # the rest, and A
streets = draw_counts(np.tile(two_cells, (500, 1, 1)), 3700, rng)  # by street, cell and group


def table(counts, swapped):
    return np.where(swapped[:, None, None], counts[:, ::-1], counts).sum(axis=0)


# %% [markdown]
# He is thorough, and goes first to the streets where a swap helps most. To rank the streets, he tries each swap alone, which makes 500
# encoders. Going down that list makes 500 more. With the one that he started from, he declares 1,001.

# %% slide="His certificate is false, although he counted every try"
leaving_A = (streets[:, 1] - streets[:, 0]) / streets.sum(axis=(0, 1))  # by street and group
change = leaving_A @ [1, -1]  # what each street's swap would do to the gap
swapped = np.zeros(500, dtype=bool)
for street in np.argsort(change, kind="stable"):  # ties keep their order on every machine
    trial = swapped | (np.arange(500) == street)
    before, after = (bounds.total_variation(table(streets, each)) for each in (swapped, trial))
    if after < before:
        swapped = trial

claimed = bounds.direct_bound(table(streets, swapped), epsilon=0.05 / 1001)
real = bounds.total_variation(table(np.tile(two_cells, (500, 1, 1)), swapped))
print(f"his certificate: {claimed:.2f}\nthe true TV of his encoder: {real:.2f}")

# %% [markdown]
# The certificate is false, correction and all. The union bound covers a list that was fixed beforehand. His was not: each encoder was built from what the
# rows had said about the ones before, and he could have ended at any of $2^{500}$. Now for the cure: we certify his last encoder on fresh rows.

# %%
rng = np.random.default_rng(4)
fresh = draw_counts(np.tile(two_cells, (500, 1, 1)), 3700, rng)
honest = bounds.direct_bound(table(fresh, swapped))
print(f"on fresh rows: {honest:.2f}")

# %% [markdown]
# This bound is above the truth again. Any tuning that chooses its next try from earlier results, by hand or by program, is adaptive in the same way, if less blatantly. [Lesson 14](14_capstone.ipynb) therefore searches on some rows and
# keeps others untouched, for a short list of finalists.
#
# ### Exercise 5 (hard): search freely, and certify validly
#
# An adaptive search has tried many encoders. `search[j]` is the table of encoder $j$ on the rows that guided the search, and `fresh[j]` its table on rows that nobody has
# looked at. Take as finalists the `finalists` encoders with the smallest TV in the search, and keep the one with the smallest direct bound. Work out which rows each step
# may use, and how many bounds must share `epsilon`.


# %%
def certify_shortlist(search, fresh, finalists, epsilon):
    """A valid bound for the best of the finalists, and no looser than it need be."""
    ### BEGIN SOLUTION
    shortlist = np.argsort([bounds.total_variation(counts) for counts in search])[:finalists]
    return min(bounds.direct_bound(fresh[j], epsilon / finalists) for j in shortlist)
    ### END SOLUTION


# %%
check("09.shortlist", certify_shortlist)

# %% tags=["claims"]
assert np.isclose(bounds.total_variation(two_cells), truth)
assert claimed < real - 0.03 and real < honest

# %% [markdown]
# ## 7. The exact bound (25 minutes, optional)
#
# The direct bound failed in under 1% of our samples, where 5% were allowed, so it still wastes something. The waste is in step 3.
# Hoeffding's inequality serves every distribution in a range, but we know ours: each group's count in a set is binomial. Lesson 03 ruled out a share whose tail was too small,
# and we can rule out a gap in the same way.
# Take five women and five men, none of whom is in the set, so the sample's gap is 0. Could the true gap be 0.5? We ask how likely a sample's
# gap of 0 or less would then be. That chance is the tail.
#
# - If the set holds no woman and half of the men, all five men must miss it. The chance is $(1/2)^5$, about 3%, which is below $\varepsilon = 5\%$.
# - If it holds a quarter of the women and three quarters of the men, the gap is 0.5 too. But now both counts vary, and the chance is about 8%.
#
# So the tail depends on the shares themselves, and not only on the gap that we care about. An unknown of this kind is a **nuisance parameter**. To compute the tail, go through the women's possible
# counts, and multiply the chance of each by the chance of few enough men. Here $m_0$ and $m_1$ are the women and men whom we found in the set, and `p_0` and `p_1` the true shares $p_0(B)$ and $p_1(B)$.
# The gap is no larger than ours if $\text{men}/n_1 - \text{women}/n_0 \le m_1/n_1 - m_0/n_0$.
# So "few enough" means at most $m_1 + (\text{women} - m_0)\, n_1/n_0$, rounded down.


# %%
def gap_tail(m_0, n_0, m_1, n_1, p_0, p_1):
    """The chance of a gap no larger than the sample's, if the true shares are p_0 and p_1."""
    return sum(
        binom.pmf(women, n_0, p_0) * binom.cdf(m_1 + (women - m_0) * n_1 // n_0, n_1, p_1)
        for women in range(n_0 + 1)
    )


print(f"{gap_tail(0, 5, 0, 5, 0, 0.5):.1%} and {gap_tail(0, 5, 0, 5, 0.25, 0.75):.1%}")

# %% [markdown]
# We could guard against the worst shares of all, but the sample rules some of them out. If three quarters of the men were in the set, all five would miss it only once in 1,024 samples.
# Berger and Boos's idea is to spend a little of $\varepsilon$ on such limits, and to guard against the remaining shares with the rest.
#
# <!-- slide: The exact bound keeps the shares that pass three tests -->
#
# The set holds $m_0$ women and $m_1$ men of the sample. A pair of true shares is kept if it passes three tests:
#
# | Test | This chance | must exceed |
# | --- | --- | --- |
# | the women's count | $m_0$ or more women in the set | $\varepsilon / 40$ |
# | the men's count | $m_1$ or fewer men in the set | $\varepsilon / 40$ |
# | the gap | a gap no larger than the sample's | $0.95\,\varepsilon$ |
#
# <!-- notes -->
#
# Here are the tests for a larger sample, in which the set holds 15 of 100 women and 44 of 200 men.

# %% alt="The plane of the women's and the men's true shares, with the region that passes all three tests shaded. The diagonal of the exact bound touches the region, and that of the direct bound lies well above it." slide="The exact bound is the largest gap that passes every test"
grid = np.linspace(0, 0.45, 451)
p_0, p_1 = grid[None, :], grid[:, None]
tests = {
    "test of the gap": gap_tail(15, 100, 44, 200, p_0, p_1) - 0.95 * 0.05,
    "test of the women's count": binom.sf(15 - 1, 100, p_0) - 0.05 / 40,
    "test of the men's count": binom.cdf(44, 200, p_1) - 0.05 / 40,
}
counts = np.array([[15, 44], [85, 156]])
found = {"exact bound": bounds.exact_bound(counts), "direct bound": bounds.direct_bound(counts)}
kept_shares(grid, tests, found)

# %% [markdown]
# Each point is a pair of true shares, and the shaded ones pass every test. All pairs on one diagonal have the same gap. The diagonal marked "exact bound" is the highest that touches the shaded
# region, and the one marked "direct bound" lies well above it.
#
# The proof takes two steps. First, as in lesson 03, each test rules out the true shares of $A$ at most as often as its own limit. The three
# limits add up to $\varepsilon$, so by the union bound those shares are kept except with probability $\varepsilon$.
# Second, we do not know $A$, so we take the largest kept gap of *any* set. That is the **exact bound**. It needs no correction for the many
# sets, because picking the worst is safe.
# [The method](../docs/method.md#proof) proves that the library's rounding and shortcuts keep the promise.
#
# What does it save on Adult? We ask how many held-out rows the tree of eight cells would need for a margin of 0.01.
# A certificate's `repeated(times)` is its bound if every count were `times` as large, and `brentq` finds where a function is 0.


# %% slide="On Adult, the exact bound needs less than half of the rows"
def rows_for_margin(certificate, margin):
    times = brentq(
        lambda t: certificate.repeated(t) - certificate.estimate - margin, 1, 20, xtol=0.01
    )
    return round(round(times * certificate.rows), -3)


both = {name: fk.certify(eight, split, method=name) for name in ("direct", "exact")}
needed = {name: rows_for_margin(each, 0.01) for name, each in both.items()}
for name, each in both.items():
    print(f"{name}: margin {each.bound - each.estimate:.3f}; 0.01 would take {needed[name]:,} rows")

# %% [markdown]
# The exact bound needs less than half of the rows. It saves most when the set holds few people, since a share near 0 varies less than one near a half. It saves less at a smaller $\varepsilon$, as after a Bonferroni correction. It is what `fk.certify` uses if you name no method. Choose the method before you see either number.

# %% tags=["claims"]
assert np.isclose(gap_tail(0, 5, 0, 5, 0, 0.5), 1 / 32) and 0.25**5 == 1 / 1024 < 0.05 / 40
assert round(gap_tail(0, 5, 0, 5, 0.25, 0.75), 2) == 0.08
passes = np.min(np.broadcast_arrays(*tests.values()), axis=0) > 0
assert 0 <= found["exact bound"] - (p_1 - p_0)[passes].max() < 0.003
assert found["direct bound"] > found["exact bound"] + 0.05
assert needed["exact"] < needed["direct"] / 2
strict = {name: fk.certify(eight, split, method=name, epsilon=0.01) for name in both}
more = {name: rows_for_margin(each, 0.01) for name, each in strict.items()}
assert more["exact"] / more["direct"] > needed["exact"] / needed["direct"]
assert bounds.exact_bound([[20, 20], [180, 180]]) < bounds.exact_bound([[100, 100], [100, 100]])

# %% [markdown]
# ## Open question
#
# <!-- slide: Open question: who should hold the held-out rows? -->
#
# A regulator receives one encoder and one certificate. Nothing in either shows how many others were tried, and an applicant who is refused can see even less. Who should hold the held-out
# rows?
#
# <!-- notes -->
#
# Medical trials meet the same problem by registering their plan in advance. What would that look like for a bank?
#
# ## Summary
#
# <!-- slide: Summary: one fixed set gives a tighter bound -->
#
# - TV is the gap of one fixed set of cells, and the sample's TV is at least that set's gap in the sample. One use of Hoeffding gives the direct bound.
# - Its margin depends on the groups' sizes, mostly on the smaller. Many cells cost only through the upward bias of the estimate.
#
# <!-- slide: Summary: choosing voids a certificate, unless it is paid for -->
#
# - The best of $M$ certificates is no certificate, unless the $M$ were fixed beforehand and each got $\varepsilon / M$.
# - A search that adapts to some rows must be certified on others.
# - The exact bound tests the binomial counts themselves. At 95% confidence it needs about half of the rows, or fewer.

# %% [markdown]
# ## Check yourself

# %% [markdown] tags=["question"]
# The held-out rows are of 200 women and 20,000 men, in 16 cells. Which change shrinks the direct bound's margin most?
#
# - [ ] Another 20,000 men, which nearly doubles the rows.
#   > The margin depends on 1/n₀ + 1/n₁, and the men's term is already a hundredth of the women's.
# - [ ] Merging the 16 cells into 2.
#   > The cells are not in the margin. Fewer cells only lessen the upward bias of the estimate.
# - [x] Another 200 women.
#   > That halves the term that makes up nearly all of the sum.

# %% [markdown] tags=["question"]
# Fifty encoders each get a correct certificate at 95%, and you keep the smallest bound. Why may it be false far more often than 5% of the time?
#
# - [x] A false bound is a small one, so it tends to be the one that you keep.
#   > The choice is wrong whenever a false bound is the smallest, and there are 50 chances of that.
# - [ ] It cannot be: the best of many valid certificates is valid.
#   > Each is valid for an encoder that was named in advance. In section 5 the smallest was false about 30% of the time.
# - [ ] The certificates share their rows, and separate rows for each would mend it.
#   > With separate rows there are still 50 chances of a lucky sample, and you still keep the luckiest.

# %% [markdown] tags=["question"]
# You adjust an encoder 30 times, each time after looking at its bound on the held-out rows. How do you get a valid certificate for the last one?
#
# - [ ] Compute it at ε / 30, which repairs any search.
#   > That repairs a list that was fixed beforehand. Yours was built from what those rows said.
# - [x] Certify it on rows that you have not looked at.
#   > For those rows the encoder is fixed, however it was found.
# - [ ] Use the exact bound, which makes no approximation.
#   > It also needs an encoder that does not depend on the rows that it counts.

# %% [markdown]
# ## Notation
#
# | Symbol | Meaning |
# | --- | --- |
# | $D(B)$, $\hat D(B)$ | $p_1(B) - p_0(B)$ for a set $B$ of cells, in the population and in the sample |
# | $A$ | the cells in which group 1 is over-represented in the population |
# | $\widehat{\mathrm{TV}}$ | the TV of the held-out rows: the estimate |
# | $n_0$, $n_1$ | the held-out rows of each group |
# | $m_0$, $m_1$ | those of them that fall in a set of cells |
# | $d$, $T$ | the margin, and the direct bound $\widehat{\mathrm{TV}} + d$ |
# | $M$ | the number of candidates |
#
# ## What this does not promise
#
# - A tighter bound does not make an encoder fairer. It only describes the same encoder more exactly.
# - The direct and exact bounds rest on the same assumptions as the lemmas: independent rows, no shift in the population, and a classifier that sees nothing but the cell.
# - "Exact" describes the tails, which are computed and not approximated. The exact bound is still a bound from a sample, and still pays the upward bias of many cells.
# - Computing two bounds and reporting the smaller is a choice among two candidates.
#
# ## Further reading
#
# - Hoeffding, [*Probability Inequalities for Sums of Bounded Random Variables*](https://doi.org/10.1080/01621459.1963.10500830), Journal of the American Statistical Association, 1963: the inequality of step 3.
# - Berger and Boos, [*P Values Maximized over a Confidence Set for the Nuisance Parameter*](https://doi.org/10.1080/01621459.1994.10476836), Journal of the American Statistical Association, 1994: the idea of section 7.
# - Jovanović, Balunović, Dimitrov and Vechev, [*FARE: Provably Fair Representation Learning with Practical Certificates*](https://arxiv.org/abs/2210.07213), ICML 2023: the lemmas. The direct bound is not in the paper.
# - [The method](../docs/method.md): all three certificates on one page.
