# How θ and the size of a set change DIsCO's published policy: `spillway sweep disco/theta --out theta`.
# A slow network and slow cores take turns. Each wants the codec that the other does not, so a trigger is worth having.
version: 1
name: disco/theta
duration: 240s
platform: storm8-cassandra6
payloads:
  page: {profile: web-pages}
storm:
  version: "0.10"
  hosts: storm
  max_spout_pending: 8
  spouts:
    crawl: {payload: page, rate: max}
  bolts:
    match:
      parallelism: 3
      inputs: [{from: crawl, grouping: shuffle}]
      cost: {lognormal: {mean: 2ms, cv: 0.3}}  # assumed
controllers:
  disco:
    policy: paper
    codecs: [none, zlib]
    theta: 0.5
    reports: 3
events:  # In each, the right codec carries about 90 pages a second, and the wrong one 22.
  - {at: 0s, for: 60s, hosts: storm, nic: 100Mbps}
  - {at: 60s, for: 60s, hosts: storm, nic: 400Mbps}
  - {at: 60s, for: 60s, hosts: storm, speed: 0.25}
  - {at: 120s, for: 60s, hosts: storm, nic: 100Mbps}
  - {at: 180s, for: 60s, hosts: storm, nic: 400Mbps}
  - {at: 180s, for: 60s, hosts: storm, speed: 0.25}
sweep:
  vary:
    controllers.disco.theta: [0.5, 32, 1000]
    controllers.disco.reports: [1, 3, 30, 300]
    controllers.disco.policy: [paper, fixed]
    storm.codec: [none, zlib]
  seeds: 3
  baseline: {controllers.disco.policy: fixed, storm.codec: best}
  timeout: 10min
