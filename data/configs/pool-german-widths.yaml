# Real trainings on German, for thesis-german-widths.yaml to search over.
version: 1
experiment: network_pool
dataset: german
device: cpu
input_vars: [n1, n2]
n_configurations: 256
