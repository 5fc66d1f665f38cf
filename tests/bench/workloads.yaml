# The check figures that the peers reach, with their tolerances.
document: workloads.md
steps:
  - { box: life-soup, measures: { figure: 183370 } }
  - { box: life-small, measures: { figure: 134 } }
  - { box: gray-scott-small, measures: { figure: { near: 0.16516, within: 0.00016 } } }
  - { box: gray-scott-large, measures: { figure: { near: 0.038685, within: 0.000038 } } }
