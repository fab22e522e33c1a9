# The root package is what gets installed, so it alone lists outside dependencies.
packages:
  - packages/*
autoInstallPeers: false
allowBuilds:
  node: true
  better-sqlite3: false
  onnxruntime-node: false
permissions:
  ai:
    skills: false
# Packages run on the Node that is installed with them, not on the one that runs pnpm.
nodeVersion: 24.18.1
