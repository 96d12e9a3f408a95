# The coefficients in Arion's paper, which describe its own ring. Only `policy: paper` can use them.
version: 1
trained_on: the paper's testbed
regression: {streams: -0.145, log_size: -0.324, replication: -0.141, intercept: 11.811, sigma: 0.8}
