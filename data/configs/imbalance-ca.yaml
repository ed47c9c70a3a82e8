# The trade-off when men are 50% to 90% of the training rows (the paper's Figure 8).
version: 1
experiment: tradeoff
dataset: acs_income_ca
imbalances: [0.5, 0.6, 0.7, 0.8, 0.9]
rows: 42000
gammas: [0, 0.7, 0.85, 0.95, 0.999]
cells: [3, 6, 20, 200]
laftr: 2
cvib: 0.03
fcrl: 0.5
sipm: 12
fnf: 0.9
fairpath: 10
