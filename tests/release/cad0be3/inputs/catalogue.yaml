version: 1
types:
  small: {cores: 2, memory: 8GiB, nic: 1Gbps, disk: {size: 500GB}, price: 100/month}
