# Two tellers, each busy half of the time.
version: 1
duration: 200s
warmup: 10s
platform:
  groups:
    counter: {count: 2, cores: 1, nic: 1Gbps, price: 1/h}
bank: {hosts: counter, rate: 200/s, service: 5ms}
