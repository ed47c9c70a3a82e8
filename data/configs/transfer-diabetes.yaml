# Five tasks that the encoders never saw (the paper's Tables 1 and 3).
version: 1
experiment: transfer
dataset: diabetes
gammas: [0, 0.3, 0.5, 0.7, 0.85, 0.95]
cells: [6, 20, 200]
fcrl: [0.1, 0.5, 1]
sipm: [1, 15, 100]
fnf: [0.03, 0.3, 0.99]
