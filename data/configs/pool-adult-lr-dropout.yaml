# Real trainings on Adult, for thesis-adult-lr-dropout.yaml to search over.
version: 1
experiment: network_pool
dataset: adult
device: cpu
input_vars: [lr, dropout]
n_configurations: 256
