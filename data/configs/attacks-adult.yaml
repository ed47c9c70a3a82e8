# 24 downstream models on a fair tree and on rivals of like gap (the paper's Figure 5, left).
version: 1
experiment: attacks
dataset: adult
gamma: 0.8
cells: 12
laftr: [0.6, 1, 2]
sipm: [6, 12, 25]
fcrl: [0.25, 0.5, 0.75]
