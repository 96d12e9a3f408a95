# Two alerts a second, which take 700 ms each, ask 140% of one thread.
version: 1
duration: 2min
warmup: 5s
platform: {groups: {storm: {count: 2, cores: 8, nic: 1Gbps}}}
payloads: {event: {size: 500B}}
storm:
  hosts: storm
  spouts:
    events: {parallelism: 2, payload: event, rate: 2000/s}
  bolts:
    parse: {parallelism: 4, inputs: [{from: events}], streams: {errors: {selectivity: 0.001}}}
    alert: {inputs: [{from: parse, stream: errors}], wait: 700ms}
