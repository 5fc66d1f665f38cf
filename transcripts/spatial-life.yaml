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
      margin: 45
      cramped settles at: 319
      cramped population: 73
    figures: [964fd87d0cd20571]
  - box: moving
    prints: []
    figures: [0836edfab31fdf32]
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
