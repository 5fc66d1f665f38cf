document: ../documents/spatial-life.md
steps:
  - box: glider
    prints: []
    measures:
      after 4 generations: [1, 1]
      after 8 generations: [2, 2]
    figures: [06be0652034841cd]
  - box: periods
    prints: []
    measures:
      periods: [1, 2, 2, 3, 15]
    figures: [5b373aba5d2db504]
  - box: pentomino
    prints: []
    measures:
      peak: 319
      peak generation: 821
      final population: 116
      span: 501
      cramped settles at: 319
      cramped population: 73
    figures: [3ec9ee862d8f46d7]
  - box: moving
    prints: []
    figures: [0836edfab31fdf32]
  - box: relatives
    prints: []
    measures:
      "unrest of Brian's Brain": 1.4967320261437909
      unrest of Life: 0.6139315230224321
    figures: [c554de714ac2b842]
  - box: pascal
    prints: []
    measures:
      cells that differ: 0.0
      "ones in rule 30's column": 298
      its longest run: 10
      "rule 90's longest run": 127
    figures: [316d2d37784ed897]
  - box: rows
    prints: []
    figures: [8928de4db5ac976f]
  - box: cyclic
    prints: []
    measures:
      by chance: 0.44725791420965777
      advancing at first: 0.44315
      advancing after 400: 1.0
      "labyrinth's correlation length": 2.8188070307303956
      "spirals' correlation length": 1.9869345588161307
      "soup's correlation length": 0.6299008456131403
    figures: [7f6fff54cd352d25]
  - box: turning
    prints: []
    figures: [bcbc1ce3d02b9527]
  - box: regimes
    prints: []
    measures:
      spots: 330
      worms: 24
      maze: 34
      holes: 1
    figures: [0d6d9b9c208459ab, ec244aaa042228b4]
  - box: maze
    prints: []
    measures:
      coverage at step 600: 0.19342041015625
      coverage at step 3000: 0.47381591796875
      coverage at step 6000: 0.4752197265625
    figures: [3e617f00def04081]
  - box: turing
    prints: []
    measures:
      spots: [107, 17, 0]
    figures: [d103ef02bcae4485]
  - box: orbium
    prints: []
    measures:
      cells a step: 0.6250236621974706
    figures: [80264611bbc99666]
  - box: window
    prints: []
    measures:
      pieces: [27, 26, 3, 3, 4, 4, 0, 0]
    figures: [b30082b475fcbddf, 154877adddc66ba0]
  - box: limit
    prints: []
    measures:
      greatest difference: 0.0
    figures: [e31242bcfaae72cf]
  - box: flock
    prints: []
    measures:
      by chance: 0.0443113462726379
      polarization: 0.7869647664206232
      with no alignment: 0.1669414089624538
      between neighbours: [0.964097758673784, 0.13398275122199227]
      closest twentieth: 2.0583673674684455
      with no separation: 0.009245318425197421
      mean speed: 0.4628931077280011
    figures: [7164f3c5c98248fc]
  - box: flocking
    prints: []
    figures: [66dba24530404d96]
  - box: network
    prints: []
    measures:
      top share: 0.47190760949306637
      with no sensing: 0.21588044402202133
      roundness: [16.13828503952652, 1.2762720155208536]
    figures: [4fc8292f0dc2c7a0]
  - box: veins
    prints: []
    figures: [a026bfbcd53e8b60]
  - box: dendrite
    prints: []
    measures:
      dimension: 1.6414458654996245
      Eden: 1.9882394716476952
      sprinkle: 2.008900723908461
      least r²: 0.9971195126356324
    figures: [666bea488f5f1ccf]
  - box: arrivals
    prints: []
    figures: [18d301e0c2377d62]
  - box: words
    prints: []
    measures:
      lengths: [1, 2, 3, 5, 8, 13, 21, 34, 55, 89]
      gap: 2.725488278525903
      arrowhead: 2187
      branches: [44, 44, 52]
    figures: [10cc85e3f819f76a]
  - box: pen
    prints: []
    figures: [9fd84362249434fa]
  - box: crown
    prints: []
    measures:
      twigs: 1420
    figures: [bc75603974c9a198]
  - box: outlines
    prints: []
    measures:
      spots: 206
      contours: 214
    figures: [eeef1031c95920f6]
  - box: dividing
    prints: []
    figures: [c9cd2020db3ce7f0]
  - box: ring
    prints: []
    measures:
      nodes: 604
      nearest to the middle: 61.52561228855757
    figures: [a5d871290ddd32ad]
  - box: cloud
    prints: []
    measures:
      cells: 24897
      triangles: 19884
      Euler characteristic: 8
    figures: [57073c7feabd3d13]
  - box: views
    prints: []
    figures: [267a240693ef6eca, 5b187b67ce62516a]
