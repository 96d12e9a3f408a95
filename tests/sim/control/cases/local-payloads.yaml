version: 1
duration: 20s
platform: storm8-cassandra6
payloads: {doc: {profile: web-pages}}
storm:
  hosts: storm
  max_spout_pending: 200
  batch: {size: 4, timeout: 200ms}
  spouts: {src: {parallelism: 2, payload: doc, rate: max}}
  bolts: {work: {parallelism: 14, inputs: [{from: src}], cost: {lognormal: {mean: 3ms, cv: 0.4}}}}
controllers: {disco: {}}
sweep: {vary: {controllers.disco.policy: [fixed, paper]}, seeds: 3}
