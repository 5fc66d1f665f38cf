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
      speed after half a second: 289.2917960503813
      speed at the end: 6.096088838769203
      density: 1.055301834265391
      with no pressure: 17.118222077051797
      depth on the left: 96.20261749267578
      on the right: 98.14932739257813
    figures: [5e889103c1ebf662]
  - box: jellies
    prints: []
    measures:
      strain: [0.37060911235978095, 2.7042644599283285, 40.242816329950635]
    figures: [8a1bdab459ff0bd2]
  - box: butterfly
    set: { system: aizawa }
    frames: 2
    figures: [8662515c1a05a8a0]
  - box: tank
    set: { tilt: 400, pointer: { x: 300, y: 600, pressed: true } }
    frames: 10
    figures: [53f6524700455b79]
  - box: pile
    set: { squish: 0.1, pointer: { x: 200, y: 200, pressed: true } }
    frames: 20
    figures: [ff242c565ea99ace]
