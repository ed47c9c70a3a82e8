# Real trainings on Adult, for thesis-adult-widths.yaml to search over.
version: 1
experiment: network_pool
dataset: adult
device: cpu
input_vars: [n1, n2]
n_configurations: 256
