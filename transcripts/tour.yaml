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
      fed: 0.16551080704340393
    figures: [62ffb8ac0fe75643]
  - box: growth
    prints: []
    figures: [d71833907a30def8]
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
    figures: [1858e2e8e9c90d32]
