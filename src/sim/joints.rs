//! Joints between vehicles, as rows that are solved in the same passes as the tyres.
//!
//! Of the caller's rapier joints only locked axes are rows. Rapier still sees the joint, and is left its limits, its motors
//! and its position.

use glam::Vec3;
use rapier3d::prelude::{JointAxesMask, PhysicsWorld, RigidBodyHandle};

use super::{
    Chassis,
    row::Link,
    solver::{PASSES, Solver},
};

pub(super) struct Joint {
    /// Which of the solvers it joins.
    pub vehicles: [usize; 2],
    pub axes: [Option<Link>; 6],
}

impl Joint {
    /// What to start the next step from.
    pub fn impulses(&self) -> [f32; 6] {
        self.axes.map(|link| link.map_or(0.0, |link| link.ends[0].impulse))
    }
}

/// Solves vehicles pass by pass together.
pub(super) fn solve_together(solvers: &mut [Solver], joints: &mut [Joint]) {
    solvers.iter_mut().for_each(Solver::warm_start);
    for pass in 0..PASSES {
        for joint in &mut *joints {
            let Ok([a, b]) = solvers.get_disjoint_mut(joint.vehicles) else { continue };
            for link in joint.axes.iter_mut().flatten().filter(|_| pass == 0) {
                link.ends[0].warm_start(a.step.chassis);
                link.ends[1].warm_start(b.step.chassis);
            }
            joint.axes.iter_mut().flatten().for_each(|link| link.solve([a.step.chassis, b.step.chassis]));
        }
        solvers.iter_mut().for_each(|solver| _ = solver.pass(pass));
    }
}

/// Solves vehicles with the rapier joints between them. `bodies` are theirs, in the same order.
pub(super) fn solve_jointed(solvers: &mut [Solver], bodies: &[RigidBodyHandle], physics: &PhysicsWorld) {
    let mut handles = Vec::new();
    let mut joints = Vec::new();
    for (first, &body) in bodies.iter().enumerate() {
        for (.., handle, joint) in physics.impulse_joints.attached_joints(body) {
            let is_own = joint.body1() == body && joint.data.is_enabled();
            let Some(second) = bodies.iter().position(|&other| is_own && other == joint.body2()) else { continue };
            let ends: [&Chassis; 2] = [solvers[first].step.chassis, solvers[second].step.chassis];
            let kept =
                solvers[first].memory.joints.iter().find(|kept| kept.0 == handle).map_or([0.0; 6], |kept| kept.1);
            let link = |axis: usize| {
                let direction = ends[0].rotation * joint.data.local_frame1.rotation * Vec3::AXES[axis % 3];
                let points = [joint.data.local_frame1.translation, joint.data.local_frame2.translation];
                if axis < 3 {
                    Link::along(ends, direction, points, kept[axis])
                } else {
                    Link::about(ends, direction, kept[axis])
                }
            };
            let is_locked = |axis: usize| joint.data.locked_axes.contains(JointAxesMask::from_bits_truncate(1 << axis));
            handles.push(handle);
            joints.push(Joint {
                vehicles: [first, second],
                axes: std::array::from_fn(|axis| is_locked(axis).then(|| link(axis))),
            });
        }
    }
    solve_together(solvers, &mut joints);
    solvers.iter_mut().for_each(|solver| solver.memory.joints.clear());
    for (handle, joint) in handles.into_iter().zip(joints) {
        solvers[joint.vehicles[0]].memory.joints.push((handle, joint.impulses()));
    }
}
