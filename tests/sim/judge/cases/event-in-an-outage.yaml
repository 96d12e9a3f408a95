version: 1
duration: 60s
seed: 59
warmup: 10s
platform:
  latency: 250us
  groups:
    storm: {count: 1, cores: 8, memory: 16GiB, nic: 1Gbps}
payloads:
  a: {size: 5kB, like: web-pages}
  b: {size: 60B}
storm:
  version: '0.10'
  hosts: storm
  workers: 1
  spouts:
    sp0:
      parallelism: 3
      payload: a
      rate: 1000/s
      keys:
        zipf: {count: 100000, exponent: 1}
    sp1:
      parallelism: 2
      payload: a
      rate:
        bursts: {base: 500/s, peak: 4000/s, every: 10s, for: 3s}
      keys: {uniform: 10}
  bolts:
    b0:
      parallelism: 1
      inputs:
      - {from: sp0, grouping: partial_key}
      - {from: sp1, grouping: local_or_shuffle}
      cost:
        lognormal: {mean: 50us, cv: 2}
      wait: 150us
      concurrency: 64
      tasks: 2
    b1:
      parallelism: 4
      inputs:
      - {from: sp1, grouping: global}
      cost: 600us
      tasks: 12
      window: 2s
    b2:
      parallelism: 2
      inputs:
      - {from: b0, grouping: partial_key}
      cost:
        lognormal: {mean: 50us, cv: 1}
      wait: 20us
      concurrency: 64
    b3:
      parallelism: 4
      inputs:
      - {from: b1, grouping: fields}
      cost: 50us
      wait: 600us
      concurrency: 2
      tasks: 12
      selectivity: 0.5
  ackers: 0
  message_timeout: 3s
  failure_detection: 5s
  codec: lz4
events:
- {at: 0s, hosts: storm-0, nic: 1Mbps, for: 5s}
- {at: 22s, worker: 0, down: true, for: 25s}
- {at: 24s, hosts: storm, down: true, for: 5s}
- {at: 35s, hosts: storm-0, nic: 20Mbps, for: 1s}
