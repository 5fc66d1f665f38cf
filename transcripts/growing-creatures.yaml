document: ../documents/growing-creatures.md
steps:
  - box: crawler
    prints: []
    measures:
      walked: 7.705869197845459
      motors off: 0.0005773329176008701
    figures: [71d908ecd0ab2896, cfd109c849bbf998]
  - box: centipede
    prints: []
    measures:
      walked: 3.384213447570801
    figures: [202e93425ffd1459]
  - box: plant
    prints: []
    measures:
      parts: [41, 5]
      lit: 0.05412910133600235
      shaded: 0.005094514228403568
    figures: [ccbe164d2af464ef]
  - box: cat
    prints:
      - "edges[1] (back → leg, bud): part 0 (back) could not bud, because part 1 (leg) is in the way"
    figures: [9003e32f1199e2e3]
  - box: brood
    prints: []
    figures: [0b10b8c28a53c5b2]
  - box: bred
    prints: []
    measures:
      evolved: 2.778923273086548
      random: 2.4080395698547363
    figures: [e113450f4391c7d5, 1fa24945ab416fdb]
