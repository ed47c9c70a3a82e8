# Six cells in words, and all 64 classifiers on them (the paper's Figure 5, middle).
version: 1
experiment: small_tree
dataset: acs_income_us
gamma: 0.95
cells: 6
