# The trade-off under four other downstream models (the paper's Figure 9).
version: 1
experiment: tradeoff
dataset: acs_income_ca
models: [tree 2500, forest 100, logistic, network 50+50]
runs: 1
gammas: [0, 0.5, 0.7, 0.85, 0.95, 0.999]
cells: [3, 6, 20, 200]
laftr: [0.3, 1, 4]
cvib: [0.003, 0.03, 0.3]
fcrl: [0.1, 0.5, 1]
sipm: [1, 6, 25]
fnf: [0.03, 0.3, 0.99]
fairpath: [1, 100]
