# The bound and the lost accuracy as the rows double (the paper's Figures 5, right, and 10).
version: 1
experiment: data_size
dataset: acs_income_us
sizes: [23927, 47854, 95709, 191418, 382835, 765670]
gammas: [0.95, 0.8, 0]
cells: [6, 20, 200]
repeats: 3
