# Every Storm host sends to every other. At `rate: max` the links are full.
version: 1
duration: 1s
warmup: 0s
fidelity: exact
platform: {groups: {storm: {count: 8, cores: 2, nic: 400Mbps}}}
payloads: {event: {size: 1kB}}
storm:
  version: "0.10"
  hosts: storm
  max_spout_pending: 1000
  spouts: {source: {parallelism: 16, payload: event, rate: max}}
  bolts:
    first: {parallelism: 16, inputs: [{from: source}]}
    second: {parallelism: 16, inputs: [{from: first}]}
