version: 1
duration: 120s
platform: storm8-cassandra6
payloads: {frame: {profile: cctv}}
storm:
  hosts: storm
  load_aware: false
  max_spout_pending: 100
  spouts: {cam: {payload: frame, buffer: 5s, rate: [{at: 0s, rate: 15/s}, {at: 30s, rate: 40/s}, {at: 70s, rate: 15/s}]}}
  bolts: {detect: {parallelism: 7, inputs: [{from: cam}], cost: 250ms}}
controllers: {disco: {policy: adaptive, codecs: [none, jpeg-10, jpeg-30, jpeg-70, jpeg-90]}}
