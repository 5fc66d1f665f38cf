document: ../documents/particles.md
steps:
  - box: chase
    prints: []
    measures:
      speed: 195.8511650126653
      speed when symmetric: 0.7519853878632168
      drift when symmetric: 1.9671489527481943e-7
    figures: [7b574ffa0644800a]
  - box: cells
    prints: []
    measures:
      at first: 0.01416015625
      share in cells: 0.4228515625
      in the control: 0.013671875
    figures: [1cc242bc1ff22a4d]
  - box: veins
    prints: []
    measures:
      top share: [0.5532766278952947, 0.6099567669345313, 0.08090061942455107]
      overlap: [0.02048780984547388, 0.11364175389944739, 0.8520157247420469]
    figures: [2816fb87a521b9f4]
  - box: smoke
    prints: []
    figures: [9f2f422354a74454]
  - box: slope
    prints: []
    measures:
      weight: 0.02244838885962963
      worst error: 0.00010839104652404785
      mean of the growth curve: [0.7622395025243547, 0.4035494452493731]
    figures: [fde32a44df8382ae]
  - box: recipes
    prints: []
    figures: [bf0c4dc42018c3c8]
  - box: lineages
    prints: []
    measures:
      largest share: 0.6108333333333333
    figures: [70ea83a593a8db48, cefe50a1fe705196]
  - box: urges
    prints: []
    measures:
      mean distance: [0.000463994794500068, 11.045711991224572, 115.35165087772918, 208.56792449133582]
    figures: [42b4b83fd1efff14]
  - box: menagerie
    set: { table: 3, force: 20 }
    frames: 5
    figures: [ecdd74a3d3a891fb]
  - box: soup
    set: { alpha: 117, beta: -4 }
    frames: 5
    figures: [c322d8418e540e33]
  - box: mould
    set: { species: 4 }
    frames: 10
    figures: [92d4320e3372da79]
  - box: organism
    set: { ring: 3 }
    frames: 5
    figures: [3904710bd956672f]
  - box: contest
    set: { winner: faster }
    frames: 20
    figures: [e89bb06a1dcbdf54]
  - box: murmuration
    set: { at the pointer: flee, pointer: { x: 800, y: 800, pressed: true } }
    frames: 5
    figures: [672b4400c43325ed]
