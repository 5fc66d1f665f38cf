# The check figures that the peers reach, with their tolerances.
document: workloads.md
steps:
  - { box: life-soup, measures: { figure: 183370 } }
  - { box: life-small, measures: { figure: 134 } }
  - { box: gray-scott-small, measures: { figure: { near: 0.16516, within: 0.00016 } } }
  - { box: gray-scott-large, measures: { figure: { near: 0.038685, within: 0.000038 } } }
  - { box: cyclic, measures: { figure: 1714741 } }
  - { box: lenia-small, measures: { figure: { near: 0.205, within: 0.01 } } }
  - { box: lenia-large, measures: { figure: { near: 0.2025, within: 0.002 } } }
  - { box: boids-small, measures: { figure: { near: 0.93, within: 0.139 } } }
  - { box: boids-large, measures: { figure: { near: 0.6216, within: 0.006 } } }
  - { box: physarum, measures: { figure: { near: 0.32, within: 0.0096 } } }
  - { box: particle-life, measures: { figure: { near: 0.9025, within: 0.009 } } }
  - { box: dla, measures: { figure: { near: 154, within: 15.4 } } }
  - { box: gray-scott-rule, measures: { figure: { near: 0.038685, within: 0.000038 } } }
  - { box: gray-scott-rule-small, measures: { figure: { near: 0.16516, within: 0.00016 } } }
  - { box: particle-life-rule, measures: { figure: { near: 0.9025, within: 0.009 } } }
  - { box: lbm, measures: { figure: { near: 0.049651, within: 0.00001 } } }
