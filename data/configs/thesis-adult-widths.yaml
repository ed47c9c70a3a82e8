# The thesis's experiment 2, searching a pool of finished trainings.
version: 1
acquisition: [qehvi, qnehvi, qnparego]
dataset: adult
device: cpu
init_points: 5
input_vars: [n1, n2]
n_experiments: 100
n_iterations: 15
n_points: 1
pool: pool-adult-widths
