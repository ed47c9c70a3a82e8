# The thesis's experiment 3, training every network.
version: 1
acquisition: [qehvi, qnehvi, qnparego]
dataset: german
device: cpu
init_points: 5
input_vars: [lr, dropout]
n_experiments: 100
n_iterations: 15
n_points: 1
