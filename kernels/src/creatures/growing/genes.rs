//! How growth genomes are drawn and varied.

use super::{Edge, Genome, Motion, Op, Role, When};
use crate::Result;
use crate::random::SplitMix;
use crate::search::Genes;

const ROLES: [(&str, [u8; 3]); 3] =
    [("trunk", [178, 180, 186]), ("limb", [235, 150, 80]), ("tip", [110, 170, 230])];
const MAX_EDGES: usize = 6;

/// Random genomes have three roles and two to four rules. Any genome can be mutated and crossed.
pub struct GrowthGenes;

impl Genes for GrowthGenes {
    type Genome = Genome;

    fn random(&self, random: &mut SplitMix) -> Genome {
        let role = |(name, color): (&str, _)| {
            let thickest = if name == ROLES[0].0 { 0.4 } else { 0.16 };
            let size =
                [[0.25, 0.6], [0.08, thickest], [0.08, thickest]].map(|range| draw(random, range));
            (name.into(), Role { size, rate: 4.0, color, ..Role::default() })
        };
        let mut genome = Genome {
            root: Some(ROLES[0].0.into()),
            roles: ROLES.map(role).into(),
            maturity: 2.0,
            ..Genome::default()
        };
        genome.period = draw(random, [0.9, 1.5]);
        for _ in 0..2 + random.index(3) {
            genome.edges.push(edge(&genome, random));
        }
        genome
    }

    fn check(&self, genome: &Genome) -> Result<()> {
        genome.check()
    }

    /// One or two changes: to a rule's numbers, a role's size or the period, or a rule added or dropped.
    fn mutate(&self, genome: &Genome, random: &mut SplitMix) -> Genome {
        let mut genome = Genome { root: genome.first_role().cloned(), ..genome.clone() };
        for _ in 0..1 + random.index(2) {
            let (edges, roles) = (genome.edges.len(), genome.roles.len());
            match random.index(10) {
                0..5 if edges > 0 => vary(&mut genome.edges[random.index(edges)], random),
                5..7 if roles > 0 => {
                    let sides = genome
                        .roles
                        .values_mut()
                        .nth(random.index(roles))
                        .into_iter()
                        .flat_map(|role| &mut role.size);
                    sides.for_each(|side| nudge(side, 0.15 * *side, [0.06, 0.7], random));
                }
                7 => nudge(&mut genome.period, 0.15, [0.9, 2.0], random),
                8 if edges > 1 => _ = genome.edges.remove(random.index(edges)),
                _ if edges < MAX_EDGES => {
                    genome.edges.insert(random.index(edges + 1), edge(&genome, random))
                }
                _ => {}
            }
        }
        genome
    }

    /// The first one's roles, with each rule from either if the first has its roles.
    fn cross(&self, [first, second]: [&Genome; 2], random: &mut SplitMix) -> Genome {
        let mut genome = Genome { root: first.first_role().cloned(), ..first.clone() };
        for (ours, theirs) in genome.edges.iter_mut().zip(&second.edges) {
            if random.chance(0.5)
                && [&theirs.from, &theirs.to].into_iter().all(|role| first.roles.contains_key(role))
            {
                theirs.clone_into(ours);
            }
        }
        genome
    }
}

/// A rule that can fire, since it is from a role that something makes.
fn edge(genome: &Genome, random: &mut SplitMix) -> Edge {
    let made: Vec<_> =
        genome.first_role().into_iter().chain(genome.edges.iter().map(|edge| &edge.to)).collect();
    let all: Vec<_> =
        if genome.roles.is_empty() { made.clone() } else { genome.roles.keys().collect() };
    let (from, to) = (*random.pick(&made), *random.pick(&all));
    let [swing, lift, phase] = [45.0, 45.0, 180.0].map(|most| draw(random, [-most, most]));
    let joint = Some(Motion {
        swing,
        lift,
        phase,
        mirror: *random.pick(&[0.0, 180.0]),
        ..Motion::default()
    });
    let when = When { generation: (from == to).then_some([0, 0]), ..When::default() };
    if from == to {
        return Edge { joint, when, ..Edge::new(from, to, Op::Divide) };
    }
    let bilateral = random.chance(0.7);
    let direction = [[-1.0, 1.0], [-1.0, 0.3], if bilateral { [0.4, 1.0] } else { [0.0, 0.0] }]
        .map(|range| draw(random, range));
    Edge {
        joint,
        bilateral,
        at: draw(random, [-0.7, 0.7]),
        direction: Some(direction).filter(|way| way != &[0.0; 3]),
        ..Edge::new(from, to, Op::Bud)
    }
}

fn vary(edge: &mut Edge, random: &mut SplitMix) {
    if matches!(edge.op, Op::Bud | Op::Divide) {
        let mut motion = edge.motion();
        [&mut motion.swing, &mut motion.lift]
            .into_iter()
            .for_each(|angle| nudge(angle, 10.0, [-45.0, 45.0], random));
        motion.phase = (motion.phase + 30.0 * random.normal() as f32) % 360.0;
        edge.joint = Some(motion);
    }
    if edge.op == Op::Bud && random.chance(0.5) {
        let mut direction = edge.pointing();
        direction
            .iter_mut()
            .chain([&mut edge.at])
            .for_each(|part| nudge(part, 0.2, [-1.0, 1.0], random));
        edge.direction = Some(direction).filter(|way| way.iter().any(|part| part.abs() > 0.01));
    }
    if edge.op == Op::Divide && random.chance(0.2) {
        edge.when.generation = Some([0, random.index(3) as u32]);
    }
}

/// Genes are kept to thousandths, so that a saved genome can be read.
fn draw(random: &mut SplitMix, range: [f64; 2]) -> f32 {
    (random.within(range) * 1000.0).round() as f32 / 1000.0
}

fn nudge(gene: &mut f32, step: f32, [low, high]: [f32; 2], random: &mut SplitMix) {
    *gene = ((*gene + step * random.normal() as f32).clamp(low, high) * 1000.0).round() / 1000.0;
}
