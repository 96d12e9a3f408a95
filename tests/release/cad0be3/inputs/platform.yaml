version: 1
catalogue: catalogue.yaml
groups:
  clients: {count: 1, type: small}
  ring: {count: 3, type: small}
