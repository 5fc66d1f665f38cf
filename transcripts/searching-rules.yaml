document: ../documents/searching-rules.md
steps:
  - box: traveller
    prints: []
    measures:
      random: 2.2373590417176676
      evolved: 2.325737420417425
      mass at 90: 0.018440495872507907
      mass at 300: 0.01613217579248764
    figures: [5812af4c44493b88, 41cf1addbdbe12cd]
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
    figures: [39d0016459b1fb2e, 1a2d375ffa620a0d, ff241bb1c3369685]
  - box: own
    prints: []
    measures:
      wins: 3
    figures: [989b0f4bb564cff8]
  - box: densities
    prints: []
    figures: [61d02a7f6d8b5749, d8c3cf4b2feb6a18, 8b9d336ca4727de2]
  - box: steady
    frames: 3
    figures: [79646d8a7910f427]
  - box: full
    set: { budget: 10 }
    figures: [2b20b0f092e4d292, 4c6e8499e7cdbc60, 93a354a344517022, 4f79c5c98cb4b69c, 265c2dce0e67c462, b7439c8d686b71c1]
  - box: garden
    frames: 2
    measures: { chosen: 0 }
    figures: [d356d488b8f2dbe3]
