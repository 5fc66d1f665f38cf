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
      parts: [39, 5]
      lit: 0.054937709122896194
      shaded: 0.005094514228403568
    figures: [5bf4e4db38f9d2a2]
  - box: cat
    prints:
      - "edges[1] (back → leg, bud): part 0 (back) could not bud, because part 1 (leg) is in the way"
    figures: [9003e32f1199e2e3]
  - box: brood
    prints: []
    figures: [9e98bb1a1e68aa94]
  - box: bred
    prints: []
    measures:
      evolved: 2.492598295211792
      random: 2.5150258541107178
    figures: [a7a9ce2f0aa0d06f, a1e796000918102a]
