# The root package is what gets installed, so it alone lists outside dependencies.
packages:
  - packages/*
autoInstallPeers: false
allowBuilds:
  node: true
  better-sqlite3: false
  onnxruntime-node: false
