# The check figures that the peers reach, with their tolerances.
document: workloads.md
steps:
  - { box: life-soup, measures: { figure: 183370 } }
  - { box: life-small, measures: { figure: 134 } }
  - { box: gray-scott-small, measures: { figure: { near: 0.16516, within: 0.00016 } } }
  - { box: gray-scott-large, measures: { figure: { near: 0.038685, within: 0.000038 } } }
  - { box: gray-scott-rule, measures: { figure: { near: 0.038685, within: 0.000038 } } }
  - { box: gray-scott-rule-small, measures: { figure: { near: 0.16516, within: 0.00016 } } }
  - { box: particle-life-rule, measures: { figure: { near: 0.9025, within: 0.009 } } }
  - { box: lbm, measures: { figure: { near: 0.049651, within: 0.00001 } } }
