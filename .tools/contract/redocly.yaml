extends: [recommended-strict]
rules:
  # Agora has no licence yet, and the contract does not pretend to one.
  info-license: off
  info-license-strict: off
