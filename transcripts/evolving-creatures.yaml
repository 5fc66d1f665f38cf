document: ../documents/evolving-creatures.md
steps:
  - box: water
    prints: []
    measures:
      travel: 0.06147650649808131
    figures: [6d539b58dcfed590]
  - box: swimmer
    prints: []
    measures:
      evolved: 8.243120145385431
      random: 0.2003227070907196
      in 24 cycles: 36.07899094026823
      in 6 cycles: 9.012497023218906
    figures: [b168d4ddccfbf8f9, a39f9272a3d87b6b, 366c1712ad141d7d]
  - box: scenes
    prints: []
    figures: [956be523807fe8d6]
  - box: floor
    prints: []
    measures:
      evolved: 14.242506755881074
      random: 2.378395936399394
      in 24 cycles: 58.37939182343535
      in 6 cycles: 14.445787198879982
    figures: [9047878c56c0e59a, b2ebc704c919d014]
  - box: ice
    prints: []
    measures:
      evolved: 5.803676295854187
      random: 0.33360615458251847
      the swimmer on ice: 8.152827015027013
      the skater: 5.8462075583623605
    figures: [2bfd728c9bfcb345]
  - box: nursery
    frames: 2
    figures: [a8a7c6425eae8a45]
