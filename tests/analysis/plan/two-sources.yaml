# Many cheap messages by day, and few dear ones by night. Each host has one core.
version: 1
duration: 40s
warmup: 2s
platform:
  groups:
    storm: {count: 1, cores: 1, nic: 1Gbps, price: 1/h}
payloads:
  event: {size: 100B}
storm:
  hosts: storm
  costs: ideal
  load_aware: false
  spouts:
    clicks: {payload: event, rate: {cycle: {low: 20/s, high: 200/s, peak_at: 14h}}}
    batch: {payload: event, rate: {cycle: {low: 1/s, high: 120/s, peak_at: 2h}}}
  bolts:
    count: {inputs: [{from: clicks}], cost: 50us}
    render: {parallelism: 12, inputs: [{from: batch}], cost: 20ms}
slo: {p99: 5s}
plan: {confidence: none, choose: {platform.groups.storm.count: 1..6}}
