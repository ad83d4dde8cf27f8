model:
  profile:
    active: local
sandbox:
  allow_network: true
