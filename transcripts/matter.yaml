document: ../documents/matter.md
steps:
  - box: lyapunov
    prints: []
    measures:
      exponent: 0.9042821273274861
      control: -0.39459674740313655
    figures: [17636200353c21e0]
  - box: own
    prints: []
    figures: [3740366fe0bf5103]
  - box: dam
    prints: []
    measures:
      speed after half a second: 289.26660358167686
      speed at the end: 5.98951964130827
      density: 1.055239884853363
      with no pressure: 17.15288759803772
      depth on the left: 95.8345669555664
      on the right: 98.52547576904297
    figures: [5fe3e6826e6e9ad0]
  - box: jellies
    prints: []
    measures:
      strain: [0.379585386709677, 2.701494789823438, 39.728850824182686]
    figures: [e6f8727f6730849a]
  - box: butterfly
    set: { system: aizawa }
    frames: 2
    figures: [8662515c1a05a8a0]
  - box: tank
    set: { tilt: 400, pointer: { x: 300, y: 600, pressed: true } }
    frames: 10
    figures: [acf1416be03fc383]
  - box: pile
    set: { squish: 0.1, pointer: { x: 200, y: 200, pressed: true } }
    frames: 20
    figures: [ccec2d2b9c292849]
