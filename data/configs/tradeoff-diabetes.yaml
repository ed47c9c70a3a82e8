# Accuracy against gap on hospital stays (in place of the paper's Figures 4 and 7).
version: 1
experiment: tradeoff
dataset: diabetes
gammas: [0, 0.3, 0.6, 0.9, 0.999]
cells: [2, 4, 8, 20, 200]
leaf_sizes: [50, 1000]
validation_shares: [0.1, 0.2, 0.3, 0.5]
laftr: [0.1, 0.6, 2, 4]
cvib: [0.001, 0.01, 0.1]
fcrl: [0.01, 0.2, 0.6]
sipm: [1, 6, 12, 40]
fnf: [0, 0.1, 0.9]
fairpath: [0, 1, 100]
limits: [0.01, 0.02, 0.05, 0.1, 1]
