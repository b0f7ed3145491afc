repo:
  namespace: komet
  api: v2.0
