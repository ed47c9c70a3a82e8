# Five tasks that the encoders never saw (the paper's Tables 1 and 3).
version: 1
experiment: transfer
dataset: adult
gammas: [0, 0.3, 0.5, 0.7, 0.9, 0.99]
cells: [4, 8, 20, 50, 200]
fcrl: [0.03, 0.25, 0.75, 1.5]
sipm: [0.3, 3, 20, 100]
fnf: [0, 0.1, 0.5, 0.99]
