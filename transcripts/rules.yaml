document: ../documents/rules.md
steps:
  - box: heat
    prints: []
    measures:
      variance: 79.99998182178624
    figures: [b11d0eed5d7c0559]
  - box: flame
    prints: []
    measures:
      heights: [174.0, 87.0]
    figures: [6584a55790c4bfe0]
  - box: crowding
    prints: []
    measures:
      curl: 1.0730892183928253
      slope: 44.890212436240525
    figures: [efd1405ac825cfbc]
  - box: coral
    prints: []
    measures:
      coral: 1.604280943612921
      blob: 2.0425042055305624
    figures: [597535a6cdcbf31d]
  - box: traffic
    prints: []
    measures:
      "speed at 20%": 1.0
      "speed at 50%": 0.0
    figures: [7fe6c84982fd5ee0]
  - box: fluid
    prints: []
    measures:
      worst error: 0.00021322964456669776
      viscosity at 0.8: 0.10002189836786284
      viscosity at 0.6: 0.03332531517743124
    figures: [a892d3aa16a102a0]
  - box: cylinder
    prints: []
    figures: [6df72b0a6a8a27ee]
  - box: wake
    prints: []
    measures:
      Strouhal: 0.29411764705882354
    figures: [dda5bf7914af10c6]
  - box: forest
    prints: []
    measures:
      cover: 0.39511344909667967
      cover with no lightning: 0.99853515625
    figures: [9e25d47de2739b83]
  # The live boxes.
  - box: burning
    set: { cooling: 0.008 }
    figures: [1d3f2babb228486e]
  - box: drift
    set: { speed: 200, fade: 0.1 }
    frames: 20
    figures: [750cfbc1bed9a064]
  - box: flock
    set: { noise: 0.3 }
    frames: 600
    measures: { order: { min: 0.5 } }
  - box: flock # At full noise, 6,000 headings add up as a random walk does.
    set: { noise: 6.283, trails: false, pointer: { x: 100, y: 100, pressed: true } }
    measures: { order: { max: 0.04 } }
  - box: river
    set: { Reynolds: 40 }
    frames: 4
    figures: [69b2138238ca7745]
