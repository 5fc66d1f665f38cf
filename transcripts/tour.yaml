document: ../documents/tour.md
steps:
  - box: first
    prints: []
    measures:
      cells: 5
    figures: [9a38586aae438f2d]
  - box: coral
    prints: []
    measures:
      fed: 0.16550938842982532
    figures: [14a17ef70b2e78c2]
  - box: growth
    prints: []
    figures: [266f1a19e4ca011e]
  - box: vote
    prints: []
    figures: [bf185f53d9f3b82e]
  - box: first
    edit: { find: '"glider"', replace: '"lwss"' }
    measures: { cells: 9 }
  - box: coral
    edit: { find: '"maze"', replace: '"spots"' }
    checks: { the pattern needs feeding: true }
  - box: play
    set: { feed: 0.04 }
    frames: 5
    figures: [e13c259772668825]
