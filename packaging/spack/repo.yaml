repo:
  namespace: swift_hpcg
