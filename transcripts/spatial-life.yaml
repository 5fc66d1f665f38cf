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
      spots: 329
      worms: 24
      maze: 34
      holes: 1
    figures: [ff77e4c21fc0f9c5, ec244aaa042228b4]
  - box: maze
    prints: []
    measures:
      coverage at step 600: 0.19342041015625
      coverage at step 3000: 0.473876953125
      coverage at step 6000: 0.47515869140625
    figures: [8c45d0261f37058a]
  - box: turing
    prints: []
    measures:
      spots: [107, 17, 0]
    figures: [d103ef02bcae4485]
  - box: orbium
    prints: []
    measures:
      cells a step: 0.6250236541502201
    figures: [32055be07c4a153f]
  - box: window
    prints: []
    measures:
      pieces: [27, 26, 3, 3, 4, 4, 0, 0]
    figures: [1fa988f1a88a5fe4, 171fa138fc29abd5]
  - box: limit
    prints: []
    measures:
      greatest difference: 0.0
    figures: [e31242bcfaae72cf]
  - box: flock
    prints: []
    measures:
      by chance: 0.0443113462726379
      polarization: 0.846997569105404
      with no alignment: 0.03901032184075429
      between neighbours: [0.9631681855907602, 0.1485062594526743]
      closest twentieth: 2.283710004494756
      with no separation: 0.012077742671157361
      mean speed: 0.4672015293072371
    figures: [a8f463a4f1d17b61]
  - box: flocking
    prints: []
    figures: [2df2e8df0424e2df]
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
      dimension: 1.6958360737700615
      Eden: 1.9882394716476952
      sprinkle: 1.9986285724396629
      least r²: 0.997012926879155
    figures: [d3e203b2354d2385]
  - box: arrivals
    prints: []
    figures: [ae17b1c0139b6c84]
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
    figures: [f6846631142707be]
  - box: dividing
    prints: []
    figures: [436671cf6f444f83]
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
    figures: [9b60c5173a0f4ea4, e3435cb9102f58e1]
