# Accuracy against gap on Adult: FARE, its six rivals and no encoder.
version: 1
experiment: tradeoff
dataset: adult
gammas: [0, 0.3, 0.5, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99, 0.999]
cells: [2, 3, 4, 6, 10, 20, 50, 200]
leaf_sizes: [50, 1000]
validation_shares: [0.1, 0.2, 0.3, 0.5]
laftr: [0.1, 0.3, 0.6, 1, 2, 4, 10, 50]
cvib: [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]
fcrl: [0.01, 0.1, 0.25, 0.5, 0.75, 1, 2]
sipm: [0.1, 1, 3, 6, 12, 25, 50, 100]
fnf: [0, 0.03, 0.1, 0.3, 0.9, 0.99, 1]
fairpath: [0, 1, 10, 100]
