document: ../documents/particles.md
steps:
  - box: chase
    prints: []
    measures:
      speed: 177.01386777930486
      speed when symmetric: 0.7539477575605111
      drift when symmetric: 5.942748028931609e-8
    figures: [ca54dffaf02b3812]
  - box: cells
    prints: []
    measures:
      at first: 0.01416015625
      share in cells: 0.42236328125
      in the control: 0.013671875
    figures: [cf0aaa9b16751723]
  - box: veins
    prints: []
    measures:
      top share: [0.5525340653249596, 0.6105147439049168, 0.08090063780737371]
      overlap: [0.020471339831081403, 0.11402720546271843, 0.8520161982845962]
    figures: [dd2e173409c4c955]
  - box: smoke
    prints: []
    figures: [9f2f422354a74454]
  - box: slope
    prints: []
    measures:
      weight: 0.02244838885962963
      worst error: 9.310245513916016e-5
      mean of the growth curve: [0.7604726504413325, 0.4035495803738013]
    figures: [5bc4b9a14e7014ca]
  - box: recipes
    prints: []
    figures: [bdaf0f94a168272d]
  - box: lineages
    prints: []
    measures:
      largest share: 0.5983333333333334
    figures: [3341f8b4daabff79, 484e2663101dc76a]
  - box: urges
    prints: []
    measures:
      mean distance: [0.000463994794500068, 11.045709525039957, 115.35164756447502, 208.567818403692]
    figures: [abc020dd41d64e31]
  - box: menagerie
    set: { table: 3, force: 20 }
    frames: 5
    figures: [434778cde4b987a5]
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
    figures: [b1349ab3367c1231]
  - box: contest
    set: { winner: faster }
    frames: 20
    figures: [00a20d9e8a3b0121]
  - box: murmuration
    set: { at the pointer: flee, pointer: { x: 800, y: 800, pressed: true } }
    frames: 5
    figures: [1de6016f2fb6d220]
