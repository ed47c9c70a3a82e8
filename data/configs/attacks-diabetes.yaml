# 24 downstream models on a fair tree and on a rival of like gap (the paper's Figure 5, left).
version: 1
experiment: attacks
dataset: diabetes
gamma: 0.3
cells: 20
sipm: [3, 6, 12, 25]
