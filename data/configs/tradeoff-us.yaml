# Accuracy against gap on all US rows, without the rivals (the paper's Figure 3, right).
version: 1
experiment: tradeoff
dataset: acs_income_us
gammas: [0, 0.7, 0.85, 0.95, 0.999]
cells: [2, 6, 20, 200]
leaf_sizes: [50, 1000]
validation_shares: [0.1, 0.5]
test: 0.1
