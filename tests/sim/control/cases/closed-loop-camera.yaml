version: 1
duration: 30s
platform: storm8-cassandra6
payloads: {frame: {profile: cctv}}
storm:
  version: "0.10"
  hosts: storm
  max_spout_pending: 42
  batch: {size: 2, timeout: 1s}
  codec_threads: 2
  spouts: {camera: {payload: frame, rate: max}}
  bolts: {detect: {parallelism: 7, inputs: [{from: camera}], cost: {lognormal: {mean: 20ms, cv: 0.3}}}}
controllers: {disco: {codecs: [none, jpeg-10, jpeg-30, jpeg-70, jpeg-90]}}
events: [{at: 15s, hosts: storm, nic: 100Mbps}]
sweep: {vary: {controllers.disco.policy: [fixed, paper]}, seeds: 3, baseline: {controllers.disco.policy: fixed}}
