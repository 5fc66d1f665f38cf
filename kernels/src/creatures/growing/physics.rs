//! The rigid-body world, on Rapier in its deterministic mode.

use rapier3d::prelude::*;

use super::part::base;
use super::{Motion, Part, STEPS_A_SECOND};

const GRAVITY: f32 = 9.81;
/// In kilograms a cubic metre.
const DENSITY: f32 = 200.0;
/// A joint's torque for each radian and each square metre of its cross-section.
const MUSCLE: f32 = 60_000.0;
/// The seconds of its angular speed that count against a joint's error.
const BRAKING: f32 = 0.03;
/// A joint pushes no harder than it does at an error of so many radians.
const STRAIN: f32 = 0.25;
/// A joint's locked axes give a little. Held hard, a quarter of random bodies shake with their motors off.
const GIVE: SpringCoefficients<f32> =
    SpringCoefficients { natural_frequency: 30.0, damping_ratio: 5.0 };
/// Parts meet the ground with their skins, and each other with cores that are this much smaller. Growth stops
/// short of those, so it leaves no two pressed together.
const INNER: f32 = 0.8;
const SCENERY: Group = Group::GROUP_1;
const SKINS: Group = Group::GROUP_2;
const CORES: Group = Group::GROUP_3;
const AXES: [JointAxis; 2] = [JointAxis::AngY, JointAxis::AngZ];

pub(super) struct Physics(Box<PhysicsWorld>);

/// The pipelines are only room to work in.
impl Clone for Physics {
    fn clone(&self) -> Self {
        let world = &self.0;
        Self(Box::new(PhysicsWorld {
            gravity: world.gravity,
            integration_parameters: world.integration_parameters,
            islands: world.islands.clone(),
            broad_phase: world.broad_phase.clone(),
            narrow_phase: world.narrow_phase.clone(),
            bodies: world.bodies.clone(),
            colliders: world.colliders.clone(),
            impulse_joints: world.impulse_joints.clone(),
            ..PhysicsWorld::new()
        }))
    }
}

impl Physics {
    /// The ground, and some fixed boxes as their middles and half sides.
    pub fn new(roofs: impl Iterator<Item = [Vector; 2]>) -> Self {
        let mut world = PhysicsWorld { gravity: Vector::NEG_Y * GRAVITY, ..PhysicsWorld::new() };
        world.integration_parameters = IntegrationParameters {
            dt: 1.0 / STEPS_A_SECOND,
            num_solver_iterations: 8,
            num_internal_pgs_iterations: 4,
            max_ccd_substeps: 0,
            // Parts are a good deal smaller than the metre that the tolerances are set for.
            length_unit: 0.3,
            // Without these two, a body at rest creeps along and gains energy.
            friction_in_bias_pass: true,
            friction_model: FrictionModel::Coulomb,
            ..IntegrationParameters::default()
        };
        world.insert_collider(
            ColliderBuilder::new(SharedShape::halfspace(Vector::Y))
                .friction(1.0)
                .collision_groups(meeting(SCENERY, SKINS)),
            None,
        );
        for [middle, half] in roofs {
            world.insert_collider(
                ColliderBuilder::cuboid(half.x, half.y, half.z)
                    .translation(middle)
                    .collision_groups(meeting(SCENERY, SKINS)),
                None,
            );
        }
        Self(Box::new(world))
    }

    pub fn step(&mut self) {
        self.0.step();
    }

    /// It moves as the point where it is moves on `carrier`.
    pub fn add(&mut self, pose: Pose, half: Vector, carrier: Option<&Part>) -> RigidBodyHandle {
        let mut body = RigidBodyBuilder::dynamic().pose(pose).can_sleep(false);
        if let Some(carrier) = carrier.map(|part| &self.0.bodies[part.body]) {
            body =
                body.linvel(carrier.velocity_at_point(pose.translation)).angvel(carrier.angvel());
        }
        let [skin, core] = shapes(half).map(|shape| ColliderBuilder::new(shape).friction(1.0));
        let body =
            self.0.insert(body, skin.density(DENSITY).collision_groups(meeting(SKINS, SCENERY))).0;
        self.0
            .insert_collider(core.density(0.0).collision_groups(meeting(CORES, CORES)), Some(body));
        body
    }

    pub fn body(&mut self, part: &Part) -> &mut RigidBody {
        &mut self.0.bodies[part.body]
    }

    pub fn pose(&self, part: &Part) -> Pose {
        *self.0.bodies[part.body].position()
    }

    pub fn resize(&mut self, part: &Part) {
        for (&collider, shape) in self.0.bodies[part.body].colliders().iter().zip(shapes(part.half))
        {
            self.0.colliders[collider].set_shape(shape);
        }
    }

    /// [`Self::fit`] gives it its place and strength.
    pub fn join(
        &mut self,
        [parent, child]: [RigidBodyHandle; 2],
        motion: Motion,
    ) -> ImpulseJointHandle {
        let is_rigid = motion.is_rigid();
        let locked = if is_rigid {
            JointAxesMask::LOCKED_FIXED_AXES
        } else {
            JointAxesMask::LIN_AXES | JointAxesMask::ANG_X
        };
        let mut joint = GenericJointBuilder::new(locked).contacts_enabled(false).softness(GIVE);
        for axis in AXES.into_iter().filter(|_| !is_rigid) {
            joint = joint.motor_model(axis, MotorModel::ForceBased);
        }
        self.0.insert_impulse_joint(parent, child, joint)
    }

    pub fn sever(&mut self, joint: ImpulseJointHandle) {
        self.0.remove_impulse_joint(joint);
    }

    /// Sets a part's joint to its size and its parent's, and aims it so many radians from rest.
    pub fn fit(&mut self, part: &Part, parent: &Part, aim: [f32; 2]) {
        let Some(link) = part.link else { return };
        let joint =
            &mut self.0.impulse_joints.get_mut(link.joint, false).expect("a link has a joint").data;
        joint.set_local_frame1(parent.frame(link.site)).set_local_frame2(base(part.half));
        let stiffness = stiffness(part, link.motion);
        for (axis, angle) in AXES.into_iter().zip(aim) {
            if !joint.locked_axes.contains(axis.into()) {
                joint
                    .set_motor_position(axis, angle, stiffness, BRAKING * stiffness)
                    .set_motor_max_force(axis, STRAIN * stiffness);
            }
        }
    }

    /// Kinetic, gravitational, and stored in its joint by being bent from rest. In joules.
    pub fn energy(&self, part: &Part, parent: Option<&Part>) -> f64 {
        let body = &self.0.bodies[part.body];
        let bent =
            part.link.filter(|link| !link.motion.is_rigid()).zip(parent).map(|(link, parent)| {
                let turn =
                    (self.pose(parent) * link.site).rotation.inverse() * body.position().rotation;
                let angle = 2.0 * libm::asinf(turn.xyz().length().min(1.0));
                stiffness(part, link.motion) * angle.min(STRAIN) * (angle - angle.min(STRAIN) / 2.0)
            });
        [
            body.kinetic_energy(),
            DENSITY * part.volume() * GRAVITY * body.translation().y,
            bent.unwrap_or(0.0),
        ]
        .map(f64::from)
        .iter()
        .sum()
    }
}

fn stiffness(part: &Part, motion: Motion) -> f32 {
    MUSCLE * motion.strength * 4.0 * part.half.y * part.half.z
}

fn shapes(half: Vector) -> [SharedShape; 2] {
    [half, half * INNER].map(|half| SharedShape::cuboid(half.x, half.y, half.z))
}

fn meeting(own: Group, others: Group) -> InteractionGroups {
    InteractionGroups::all().with_memberships(own).with_filter(others)
}
