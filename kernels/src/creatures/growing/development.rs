//! A step of growth: light gives material, joined parts share it, parts grow, and rules fire.

use rapier3d::glamx::Mat3;
use rapier3d::parry::query::details::intersection_test_cuboid_cuboid;
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::prelude::{Cuboid, Pose, Rotation, Vector};

use super::organism::Life;
use super::part::{Link, base};
use super::{Edge, Motion, Obstacle, Op, Organism, Part, Refusal, STEPS_A_SECOND};

/// A newborn cube's side, over its role's least.
const BIRTH: f32 = 0.5;
/// Boxes that only touch are not in each other's way, so each is tried at this share of its size.
const CORE: f32 = 0.9;
/// The steps for which a part waits for something to get out of its way.
const PATIENCE: u32 = 45;
/// The share of the light that reaches into shade.
const AMBIENT: f32 = 0.1;
/// Steps from one look at the light to the next.
const LIGHT_STRIDE: u64 = 10;
/// The share of their difference in material that two joined parts even out in a step.
const SHARING: f32 = 0.3;
/// Less growth in a step than this share of a part's volume counts as none.
const STALLED: f32 = 1e-5;
/// In metres. No rule extends a part further.
const MAX_LENGTH: f32 = 100.0;

impl Organism {
    pub(super) fn develop(&mut self) {
        let mut is_busy = vec![false; self.lives.len()];
        for id in 0..self.parts.len() {
            let creature = self.parts[id].creature;
            if creature < is_busy.len() && !self.is_grown(creature) {
                self.feed(id);
                is_busy[creature] |= self.grow(id) | self.fire(id);
            }
        }
        for (creature, is_busy) in is_busy.into_iter().enumerate() {
            let Life { born, grown } = self.lives[creature];
            if grown.is_none()
                && (!is_busy || (self.steps - born) as f32 >= self.genome.maturity * STEPS_A_SECOND)
            {
                self.lives[creature].grown = Some((self.steps, self.centre(creature)));
            }
        }
    }

    /// Half of each side of a role's first cube.
    pub(super) fn newborn(&self, role: &str) -> Vector {
        Vector::splat(self.adult(role).min_element() * BIRTH)
    }

    /// A part with a body, but no link yet.
    pub(super) fn make(
        &mut self,
        role: &str,
        pose: Pose,
        half: Vector,
        parent: Option<usize>,
    ) -> Part {
        let parent = parent.map(|id| &self.parts[id]);
        Part {
            role: role.into(),
            generation: 0,
            creature: parent.map_or(0, |parent| parent.creature),
            material: 0.0,
            lit: 1.0,
            half,
            adult: self.adult(role),
            fired: 0,
            blocked: 0,
            is_mirrored: parent.is_some_and(|parent| parent.is_mirrored),
            origin: None,
            link: None,
            body: self.physics.add(pose, half, parent),
        }
    }

    fn adult(&self, role: &str) -> Vector {
        Vector::from(self.genome.role(role).size) / 2.0
    }

    fn feed(&mut self, id: usize) {
        let (leaf, pose, half) = (
            self.genome.role(&self.parts[id].role).leaf,
            self.physics.pose(&self.parts[id]),
            self.parts[id].half,
        );
        if leaf > 0.0 {
            if self.steps.is_multiple_of(LIGHT_STRIDE) {
                let corners =
                    [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];
                let rays = corners
                    .map(|corner| Ray::new(pose * (Vector::from(corner) * half * 0.6), Vector::Y));
                let is_lit = |ray: &&Ray| {
                    !self.boxes(|other| other != id).any(|(_, pose, half)| {
                        Cuboid::new(half).intersects_ray(&pose, ray, f32::MAX)
                    })
                };
                self.parts[id].lit =
                    AMBIENT + (1.0 - AMBIENT) * rays.iter().filter(is_lit).count() as f32 / 4.0;
            }
            let faces = 4.0 * Vector::new(half.y * half.z, half.x * half.z, half.x * half.y);
            let shadow = faces.dot((pose.rotation.inverse() * Vector::Y).abs());
            self.parts[id].material +=
                leaf * self.setting.light * self.parts[id].lit * shadow / STEPS_A_SECOND;
        }
        if let Some(parent) = self.parts[id].parent() {
            let flow = SHARING * (self.parts[parent].material - self.parts[id].material);
            self.parts[parent].material -= flow;
            self.parts[id].material += flow;
        }
    }

    /// Whether it is still growing.
    fn grow(&mut self, id: usize) -> bool {
        let part = &self.parts[id];
        let pace = self.genome.role(&part.role).rate / STEPS_A_SECOND;
        let wanted = (part.half + part.adult * pace).min(part.adult).max(part.half);
        if wanted == part.half || part.blocked > PATIENCE {
            return false;
        }
        let cost = |half: Vector| 8.0 * half.element_product() - part.volume();
        let half = if part.material >= cost(wanted) {
            wanted
        } else {
            part.half.lerp(wanted, part.material / cost(wanted))
        };
        // It grows from its base.
        let pose = self.physics.pose(part) * base(part.half) * base(half).inverse();
        let (spent, is_fed) = (cost(half).min(part.material), self.is_fed(part.creature));
        if let Some(obstacle) =
            self.obstacle(pose, half, |other| other != id && !self.are_joined(id, other))
        {
            self.parts[id].blocked += 1;
            if self.parts[id].blocked > PATIENCE {
                self.refuse(id, self.parts[id].origin, obstacle, "stopped growing");
            }
            return true;
        }
        let part = &mut self.parts[id];
        (part.half, part.material, part.blocked) = (half, part.material - spent, 0);
        self.physics.resize(part);
        if part.link.is_some() || self.genome.rooted && part.creature == 0 {
            self.physics.body(part).set_position(pose, false);
        }
        is_fed || half == wanted || spent > STALLED * part.volume()
    }

    /// Fires the first rule that fits, and says whether there was one, or one is waiting for material.
    fn fire(&mut self, id: usize) -> bool {
        let (genome, part) = (self.genome.clone(), &self.parts[id]);
        let is_last = || {
            !self
                .parts
                .iter()
                .filter_map(|other| other.link)
                .any(|link| link.parent == id && link.site.translation.x > 0.999)
        };
        let fits = |(index, edge): &(usize, &Edge)| {
            let [first, last] = edge.generations();
            edge.from == part.role
                && part.fired >> index & 1 == 0
                && (first..=last).contains(&part.generation)
                && part.half.x >= edge.when.size * part.adult.x
                && (edge.op != Op::Detach || part.link.is_some())
                && edge.when.last.is_none_or(|wanted| wanted == is_last())
        };
        let mut ready = genome.edges.iter().enumerate().filter(fits).peekable();
        let is_waiting = ready.peek().is_some();
        let Some((index, edge)) = ready.find(|(_, edge)| part.material >= edge.when.material)
        else {
            return is_waiting && self.is_fed(part.creature);
        };
        self.parts[id].fired |= 1 << index;
        let new_parts = match edge.op {
            Op::Bud => 1 + usize::from(edge.bilateral),
            op => usize::from(op == Op::Divide),
        };
        let mut obstacle = None;
        match edge.op {
            _ if self.parts.len() + new_parts > self.setting.limit => {
                obstacle = Some(Obstacle::Limit)
            }
            Op::Bud => obstacle = self.bud(id, index, edge).err(),
            Op::Divide => self.divide(id, index, edge),
            Op::Detach => self.detach(id, index, edge),
            Op::Convert => self.recast(id, index, &edge.to, 0),
            Op::Extend => {
                let part = &mut self.parts[id];
                (part.role, part.adult.x) = (
                    edge.to.clone(),
                    (part.adult.x * edge.by.unwrap_or(1.5)).min(MAX_LENGTH / 2.0),
                );
            }
        }
        if let Some(obstacle) = obstacle {
            self.refuse(id, Some(index), obstacle, &format!("could not {}", edge.op.name()));
        }
        true
    }

    /// Gives a part a role afresh, so that every rule may fire on it again.
    fn recast(&mut self, id: usize, edge: usize, role: &str, generation: u32) {
        let adult = self.adult(role);
        let part = &mut self.parts[id];
        *part = Part {
            role: role.into(),
            generation,
            adult,
            fired: 0,
            blocked: 0,
            origin: Some(edge),
            ..*part
        };
    }

    fn divide(&mut self, id: usize, index: usize, edge: &Edge) {
        let (pose, generation) =
            (self.physics.pose(&self.parts[id]), self.parts[id].generation + 1);
        self.recast(id, index, &edge.from, generation);
        let near = &mut self.parts[id];
        (near.half.x, near.material) = (near.half.x / 2.0, near.material / 2.0);
        let (half, material, far) = (near.half, near.material, self.parts.len());
        self.physics.resize(&self.parts[id]);
        self.physics.body(&self.parts[id]).set_position(pose * base(half), false);
        let part = self.make(&edge.to, pose * base(half).inverse(), half, Some(id));
        self.parts.push(Part { generation, material, origin: Some(index), ..part });
        // What hung on it goes with the half that it was on.
        for child in 0..far {
            if let Some(Link { mut site, motion, joint, .. }) =
                self.parts[child].link.filter(|link| link.parent == id)
            {
                let is_far = site.translation.x > 0.0;
                site.translation.x = 2.0 * site.translation.x + if is_far { -1.0 } else { 1.0 };
                self.physics.sever(joint);
                self.hang(child, if is_far { far } else { id }, site, motion);
            }
        }
        self.hang(far, id, Pose::from_translation(Vector::X), edge.motion());
    }

    /// A pair comes whole or not at all.
    fn bud(&mut self, id: usize, index: usize, edge: &Edge) -> Result<(), Obstacle> {
        let (parent, half) = (self.parts[id].clone(), self.newborn(&edge.to));
        let mut buds = Vec::new();
        for is_second in [false, true].into_iter().take(1 + usize::from(edge.bilateral)) {
            let is_mirrored = parent.is_mirrored != is_second;
            let site = site(
                parent.half,
                edge.at,
                Vector::from(edge.pointing())
                    * Vector::new(1.0, 1.0, if is_mirrored { -1.0 } else { 1.0 }),
            );
            let pose = self.physics.pose(&parent) * parent.frame(site) * base(half).inverse();
            let twin = buds
                .first()
                .filter(|(_, _, first)| overlap((*first, half), (pose, half)))
                .map(|_| Obstacle::Twin);
            twin.or(self.obstacle(pose, half, |other| other != id)).map_or(Ok(()), Err)?;
            buds.push((is_mirrored, site, pose));
        }
        for (second, (is_mirrored, site, pose)) in buds.into_iter().enumerate() {
            let (part, motion) = (self.make(&edge.to, pose, half, Some(id)), edge.motion());
            let generation = if edge.to == edge.from { parent.generation + 1 } else { 0 };
            self.parts[id].material = (self.parts[id].material - part.volume()).max(0.0);
            self.parts.push(Part { generation, is_mirrored, origin: Some(index), ..part });
            self.hang(
                self.parts.len() - 1,
                id,
                site,
                Motion { phase: motion.phase + second as f32 * motion.mirror, ..motion },
            );
        }
        Ok(())
    }

    fn detach(&mut self, id: usize, index: usize, edge: &Edge) {
        self.recast(id, index, &edge.to, 0);
        self.parts[id].link.take().into_iter().for_each(|link| self.physics.sever(link.joint));
        let (push, mut leaving) = (
            self.physics.pose(&self.parts[id]).rotation * Vector::X * edge.by.unwrap_or(1.5),
            vec![id],
        );
        while let Some(next) = leaving.pop() {
            self.parts[next].creature = self.lives.len();
            let body = self.physics.body(&self.parts[next]);
            body.set_linvel(body.linvel() + push, false);
            leaving.extend(
                (0..self.parts.len()).filter(|&child| self.parts[child].parent() == Some(next)),
            );
        }
        self.lives.push(Life { born: self.steps, grown: None });
    }

    fn hang(&mut self, child: usize, parent: usize, site: Pose, motion: Motion) {
        let joint = self.physics.join([parent, child].map(|id| self.parts[id].body), motion);
        self.parts[child].link = Some(Link { parent, site, motion, joint });
    }

    fn are_joined(&self, a: usize, b: usize) -> bool {
        self.parts[a].parent() == Some(b) || self.parts[b].parent() == Some(a)
    }

    /// Whether more material is on its way.
    fn is_fed(&self, creature: usize) -> bool {
        let has_leaves =
            self.setting.light > 0.0 && self.genome.roles.values().any(|role| role.leaf > 0.0);
        has_leaves
            && self
                .parts
                .iter()
                .any(|part| part.creature == creature && self.genome.role(&part.role).leaf > 0.0)
    }

    /// The roofs, and the parts that count.
    pub(super) fn boxes(
        &self,
        counts: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = (Obstacle, Pose, Vector)> {
        let parts = self.parts.iter().enumerate().filter(move |&(id, _)| counts(id));
        let roofs = self.setting.roofs().enumerate().map(|(roof, [middle, half])| {
            (Obstacle::Roof(roof), Pose::from_translation(middle), half)
        });
        parts
            .map(|(id, part)| (Obstacle::Part(id), self.physics.pose(part), part.half))
            .chain(roofs)
    }

    /// Contact inhibition.
    fn obstacle(
        &self,
        pose: Pose,
        half: Vector,
        counts: impl Fn(usize) -> bool,
    ) -> Option<Obstacle> {
        self.boxes(counts)
            .find(|&(_, other, sides)| overlap((pose, half), (other, sides)))
            .map(|(obstacle, ..)| obstacle)
    }

    fn refuse(&mut self, part: usize, edge: Option<usize>, obstacle: Obstacle, what: &str) {
        let name = |id: usize| format!("part {id} ({})", self.parts[id].role);
        let rule = edge.map(|index| (index, &self.genome.edges[index]));
        let rule = rule.map(|(index, Edge { from, to, op, .. })| {
            format!("edges[{index}] ({from} → {to}, {}): ", op.name())
        });
        let reason = match obstacle {
            Obstacle::Part(other) => format!("{} is in the way", name(other)),
            Obstacle::Roof(roof) => format!("roof {roof} is in the way"),
            Obstacle::Twin => "the two of the pair are in each other's way".into(),
            Obstacle::Limit => format!("that would pass the limit of {} parts", self.setting.limit),
        };
        let message =
            format!("{}{} {what}, because {reason}", rule.unwrap_or_default(), name(part));
        self.refusals.push(Refusal { step: self.steps, part, edge, obstacle, message });
    }
}

fn overlap((pose, half): (Pose, Vector), (other, sides): (Pose, Vector)) -> bool {
    pose.translation.distance(other.translation) < half.length() + sides.length()
        && intersection_test_cuboid_cuboid(
            &pose.inv_mul(&other),
            &Cuboid::new(half * CORE),
            &Cuboid::new(sides),
        )
}

/// Where a ray from a box's long axis leaves it. The frame there keeps its y as near the box's as it can.
fn site(half: Vector, at: f32, direction: Vector) -> Pose {
    let (from, along) = (Vector::X * at, direction.normalize());
    let way = along / half;
    let exit = (0..3)
        .filter(|&axis| way[axis] != 0.0)
        .map(|axis| (way[axis].signum() - from[axis]) / way[axis])
        .fold(f32::MAX, f32::min);
    let side = along.cross(Vector::Y).try_normalize().unwrap_or(Vector::Z);
    Pose::from_parts(
        from + way * exit,
        Rotation::from_mat3(&Mat3::from_cols(along, side.cross(along), side)),
    )
}
