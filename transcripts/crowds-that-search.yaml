document: ../documents/crowds-that-search.md
steps:
  - box: flight
    prints: []
    measures:
      first: 0.001
      last: 0.704
      control: 0.001
    figures: [23489497223fa113, 2dd87937eaa0d1e7]
  - box: tour
    prints: []
    measures:
      with trails: 64.0
      without: 76.73362313384834
    figures: [4ef7fe5f8d2d434f]
  - box: range
    set: { pace: 10, pointer: { x: 100, y: 100, pressed: true } }
    frames: 30
    measures: { generation: 1 }
    figures: [efa290efb38a34e0]
  - box: colony
    set: { cities: 30 }
    frames: 20
    figures: [b4b042987f216e6a]
