version: 1
duration: 60s
platform: storm8-cassandra6
payloads: {m: {size: 1kB}}
storm:
  hosts: storm
  spouts: {cam: {payload: m, rate: 100/s, buffer: 1s}}
  bolts: {detect: {parallelism: 2, tasks: 16, inputs: [{from: cam}], cost: 2ms}}
