//! The caller's rapier joints between vehicles, as rows that are solved in the same passes as the tyres.
//!
//! Only locked axes are rows. Rapier still sees the joint, and is left its limits, its motors and its position.

use glam::Vec3;
use rapier3d::prelude::{ImpulseJointHandle, JointAxesMask, PhysicsWorld, RigidBodyHandle};

use super::{
    Chassis,
    row::{GroundMotion, Link, Row},
    solver::{PASSES, Solver},
};

struct Joint {
    handle: ImpulseJointHandle,
    vehicles: [usize; 2],
    axes: [Option<Link>; 6],
}

/// Solves vehicles pass by pass together. `bodies` are theirs, in the same order.
pub(super) fn solve_together(solvers: &mut [Solver], bodies: &[RigidBodyHandle], physics: &PhysicsWorld) {
    let mut joints = joints(solvers, bodies, physics);
    solvers.iter_mut().for_each(Solver::warm_start);
    for pass in 0..PASSES {
        for joint in &mut joints {
            let Ok([a, b]) = solvers.get_disjoint_mut(joint.vehicles) else { continue };
            for link in joint.axes.iter_mut().flatten() {
                if pass == 0 {
                    link.0[0].warm_start(a.step.chassis);
                    link.0[1].warm_start(b.step.chassis);
                }
                link.solve([a.step.chassis, b.step.chassis]);
            }
        }
        solvers.iter_mut().for_each(|solver| _ = solver.pass(pass));
    }
    solvers.iter_mut().for_each(|solver| solver.memory.joints.clear());
    for Joint { handle, vehicles: [first, _], axes } in joints {
        solvers[first].memory.joints.push((handle, axes.map(|link| link.map_or(0.0, |link| link.0[0].impulse))));
    }
}

fn joints(solvers: &[Solver], bodies: &[RigidBodyHandle], physics: &PhysicsWorld) -> Vec<Joint> {
    let mut all = Vec::new();
    for (first, &body) in bodies.iter().enumerate() {
        for (.., handle, joint) in physics.impulse_joints.attached_joints(body) {
            let is_own = joint.body1() == body && joint.data.is_enabled();
            let Some(second) = bodies.iter().position(|&other| is_own && other == joint.body2()) else { continue };
            let [a, b]: [&Chassis; 2] = [solvers[first].step.chassis, solvers[second].step.chassis];
            let kept =
                solvers[first].memory.joints.iter().find(|kept| kept.0 == handle).map_or([0.0; 6], |kept| kept.1);
            let link = |axis: usize| {
                let direction = a.rotation * joint.data.local_frame1.rotation * Vec3::AXES[axis % 3];
                let mut ends = [Row::default(); 2];
                ends.iter_mut().for_each(|end| end.impulse = kept[axis]);
                if axis < 3 {
                    ends[0].aim(a, direction, a.arm(joint.data.local_frame1.translation), GroundMotion::default());
                    ends[1].aim(b, -direction, b.arm(joint.data.local_frame2.translation), GroundMotion::default());
                } else {
                    ends[0].aim_about(a, direction);
                    ends[1].aim_about(b, -direction);
                }
                Link(ends)
            };
            let is_locked = |axis: usize| joint.data.locked_axes.contains(JointAxesMask::from_bits_truncate(1 << axis));
            let axes = std::array::from_fn(|axis| is_locked(axis).then(|| link(axis)));
            all.push(Joint { handle, vehicles: [first, second], axes });
        }
    }
    all
}
