version: 1
duration: 300s
platform: storm8-cassandra6
payloads: {doc: {size: 280kB, like: web-pages}, rec: {size: 20kB, like: web-pages}}
storm:
  hosts: storm
  load_aware: false
  codec: lz4
  max_spout_pending: 500
  spouts:
    src: {payload: doc, buffer: 10s, rate: [{at: 0s, rate: 100/s}, {at: 60s, rate: 600/s}, {at: 120s, rate: 150/s}, {at: 200s, rate: 700/s}, {at: 260s, rate: 100/s}]}
  bolts:
    parse: {parallelism: 6, tasks: 24, inputs: [{from: src}], cost: {lognormal: {mean: 6ms, cv: 0.5}}, selectivity: 3, payload: rec}
    store: {parallelism: 4, tasks: 8, inputs: [{from: parse}], cost: 20us, writes: cassandra}
cassandra: {hosts: cassandra, consistency: QUORUM}
controllers: {scaler: {}}
