# 16 evaluations after the start, in 16, 8, 4 or 2 steps, from a pool of finished trainings.
version: 1
acquisition: qnehvi
dataset: adult
device: cpu
init_points: 5
input_vars: [lr, dropout]
n_experiments: 100
n_iterations: 2
n_points: [1, 2, 4, 8]
pool: pool-adult-lr-dropout
