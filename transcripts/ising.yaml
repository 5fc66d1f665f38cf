document: ../documents/ising.md
steps:
  - box: model
    prints: []
    figures: []
  - box: phases
    prints: []
    measures:
      critical: 2.269185314213022
    figures: [8bb14eb021397d72]
  - box: curve
    prints: []
    measures:
      worst: 0.0010590943447260637
      control: 0.009670138888888888
    figures: [9bd857ee29d59827]
  - box: dial
    set: { temperature: 4 }
    frames: 30
    measures: { mean spin: { near: 0, within: 0.03 } }
