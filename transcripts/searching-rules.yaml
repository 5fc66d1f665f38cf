document: ../documents/searching-rules.md
steps:
  - box: traveller
    prints: []
    measures:
      random: 2.2373582711223166
      evolved: 2.325724368661655
      mass at 90: 0.018440159170293353
      mass at 300: 0.015047632869229548
    figures: [1f9b2418504a3457, 41cf1addbdbe12cd]
  - box: tables
    prints:
      - "evolved R2,C2,S1,6,8,10,22,B1-3,5-8,10,13,15-18,22-23"
      - "random  R2,C2,S2,6-7,12,17-18,20,B1,3,5-7,20"
    measures:
      random: 0.422278096228364
      evolved: 0.8047386957899505
      children of two parents: 101
    figures: [27637df81fddc46f]
  - box: atlas
    prints: []
    measures:
      cells: [23, 23]
      total: 4.84651279248109
      total by chance: 3.71148297758802
      off the grid: 43
    figures: [385c8cdaf421080a, 2ce53f492feedc99]
  - box: arms
    prints: []
    measures:
      wins: 12
    figures: [39d0016459b1fb2e, 1a2d375ffa620a0d, e80d29a952e5aff9]
  - box: own
    prints: []
    measures:
      wins: 3
    figures: [989b0f4bb564cff8]
  - box: densities
    prints: []
    figures: [61d02a7f6d8b5749, c1686e1b6cf7fff0, 8b9d336ca4727de2]
  - box: steady
    frames: 3
    figures: [79646d8a7910f427]
  - box: full
    set: { budget: 10 }
    figures: [2b20b0f092e4d292, c6faea0587870758, a1b03229564e2fda, 4501df8cdca6fcb3, 265c2dce0e67c462, f2d93a8eadf17675]
  - box: garden
    frames: 2
    measures: { chosen: 0 }
    figures: [d356d488b8f2dbe3]
