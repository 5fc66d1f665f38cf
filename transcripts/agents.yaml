document: ../documents/agents.md
steps:
  - box: patrol
    prints: []
    measures:
      radius: 41.997423651966216
      signature: "1b45e88c0871a8fb"
    figures: [be6717ce0bb29ad9]
  - box: rooms
    prints: []
    measures:
      contacts: [2, 5, 1]
    figures: [e0aa8d43e22045da]
  - box: maze
    prints: []
    measures:
      routed: 96
      direct: 0
    figures: [9a268b816a575de4]
  - box: pasture
    set: { sheep: 50 }
    frames: 30
    figures: [8ba6a02cc05288db]
