# Each adapter rounds in its own way, so these are bounds from theory, and there are no digests.
document: ../documents/shaders.md
steps:
  - box: recorded
    measures: { height: { near: 172, within: 10 } }
  - box: flame
    frames: 200
    measures: { height: { near: 172, within: 10 } }
  - box: flame
    set: { cooling: 0.008 }
    frames: 200
    measures: { height: { near: 86, within: 5 } }
  - box: flame
    edit: { find: "wgsl: `", replace: "wgsl: `haet = 0.0;" }
    error: "haet"
  - box: drift
    frames: 2
  - box: spacing
    set: { push: false }
    frames: 2
    measures:
      neighbours: { near: 4.79, within: 0.15 }
      variance: { near: 4.79, within: 0.5 }
  - box: spacing
    measures: { variance: { max: 1.5 } }
  - box: kernel
    measures: { area: { near: 1.507, within: 0.02 } }
  - box: kernel
    set: { turns: 5 }
    measures: { area: { min: 2 } }
