# The default sweep of 80 trees on three splits, scored by the cells' majority labels.
version: 1
experiment: certified_front
dataset: adult
