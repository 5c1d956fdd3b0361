//! All the passes at once, for wheels under Jolt's laws alone that roll on firm ground, clear of their stops.
//!
//! That is most steps of most such cars. The rows, their order and the result are those of the solver's own loop.

use glam::Vec4;

use super::quad::{Goals, Motion, Quad};
use crate::{
    model::wheel_plan::WheelPlan,
    sim::{
        Chassis, Wheel,
        row::Row,
        solver::{PASSES, settled_below},
    },
};

/// Gives false, and does nothing, if this step is not of that kind.
pub(super) fn solve(wheels: &mut [Wheel], plans: &[WheelPlan], chassis: &mut Chassis) -> bool {
    let rolls = |(wheel, plan): (&Wheel, &WheelPlan)| {
        let plain = wheel.tread.brake_limit == 0.0 && wheel.strut.stop.response == 0.0 && plan.force_point.is_none();
        wheel.contact.as_ref().is_none_or(|contact| contact.is_still() && plain)
    };
    let group = |first| Group::new(wheels, plans, first, chassis.inverse_mass);
    match wheels.len() {
        _ if !wheels.iter().zip(plans).all(rolls) => return false,
        1..=4 => solve_in(&mut [group(0)], wheels, plans, chassis),
        5..=8 => solve_in(&mut [group(0), group(4)], wheels, plans, chassis),
        _ => return false,
    }
    true
}

/// Four wheels.
struct Group {
    springs: Quad,
    longitudinal: Quad,
    lateral: Quad,
    /// The tyres' limits, for each unit of the springs' impulse.
    friction: [Vec4; 2],
}

impl Group {
    /// The wheels from `first` on. Where there are fewer than four, the last fills the spare lanes, and does nothing there.
    fn new(wheels: &[Wheel], plans: &[WheelPlan], first: usize, inverse_mass: f32) -> Self {
        let indices = [0, 1, 2, 3].map(|lane| (first + lane).min(wheels.len() - 1));
        let four = indices.map(|index| (&wheels[index], &plans[index]));
        let lanes = |of: fn(&Wheel, &WheelPlan) -> f32| Vec4::from_array(four.map(|(wheel, plan)| of(wheel, plan)));
        let quad = |of: fn(&Wheel) -> &Row, goals| {
            Quad::new(four.map(|(wheel, _)| of(wheel)), wheels.len() - first, inverse_mass, goals)
        };
        let springs = Goals {
            target: lanes(|wheel, _| wheel.strut.goal.target + wheel.strut.goal.offset),
            softness: lanes(|wheel, _| wheel.strut.goal.softness),
            response: lanes(|wheel, _| wheel.strut.spring.response),
        };
        // The tread slows by r²/I for each unit of impulse, and Jolt counts that alone, and not the body.
        let longitudinal = Goals {
            target: lanes(|wheel, plan| wheel.spin * plan.radius),
            softness: lanes(|_, plan| plan.radius * plan.radius) / lanes(|_, plan| plan.inertia),
            response: Vec4::ZERO,
        };
        let lateral = Goals {
            target: Vec4::ZERO,
            softness: Vec4::ZERO,
            response: lanes(|wheel, _| wheel.tread.lateral.response),
        };
        Self {
            springs: quad(|wheel| &wheel.strut.spring, springs),
            longitudinal: quad(|wheel| &wheel.tread.longitudinal, longitudinal),
            lateral: quad(|wheel| &wheel.tread.lateral, lateral),
            friction: [lanes(|wheel, _| wheel.tread.limit.x), lanes(|wheel, _| wheel.tread.limit.y)],
        }
    }
}

fn solve_in<const GROUPS: usize>(
    groups: &mut [Group; GROUPS],
    wheels: &mut [Wheel],
    plans: &[WheelPlan],
    chassis: &mut Chassis,
) {
    let mut motion: Motion = [chassis.velocity.into(), chassis.angular_velocity.into()];
    for group in &mut *groups {
        group.springs.warm_start(&mut motion);
        group.lateral.warm_start(&mut motion);
        group.longitudinal.impulse = Vec4::ZERO;
    }
    let settled = Vec4::splat(settled_below(chassis));
    for _ in 0..PASSES {
        let mut change = Vec4::ZERO;
        for group in &mut *groups {
            change = change.max(group.springs.solve(&mut motion, Vec4::ZERO, Vec4::INFINITY));
        }
        for group in &mut *groups {
            let most = group.friction[0] * group.springs.impulse;
            change = change.max(group.longitudinal.solve(&mut motion, -most, most));
        }
        for group in &mut *groups {
            let most = group.friction[1] * group.springs.impulse;
            change = change.max(group.lateral.solve(&mut motion, -most, most));
        }
        if change.cmplt(settled).all() {
            break;
        }
    }
    [chassis.velocity, chassis.angular_velocity] = motion.map(Into::into);
    for (index, (wheel, plan)) in wheels.iter_mut().zip(plans).enumerate() {
        let group = &groups[index / 4];
        let lane = index % 4;
        wheel.strut.spring.impulse = group.springs.impulse[lane];
        wheel.tread.longitudinal.impulse = group.longitudinal.impulse[lane];
        wheel.tread.lateral.impulse = group.lateral.impulse[lane];
        wheel.spin -= wheel.tread.longitudinal.impulse * plan.radius / plan.inertia;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use crate::{
        model::{Blueprint, Component},
        sim::{Controls, World},
    };

    #[test]
    fn each_step_is_that_of_the_solver_s_own_loop() {
        for name in ["sample-fwd", "rally-awd", "three-axles", "leaning-struts"] {
            let quick = crate::open(format!("tests/fixtures/jolt/{name}.json")).unwrap().blueprint().clone();
            // The quick way is not offered to a vehicle with a component, even one that is only for show.
            let mut plain = quick.vehicle().clone();
            plain.components.push(Component::Fan(Default::default()));
            let plain = Arc::new(Blueprint::new(plain).unwrap());
            let mut world = World::flat(quick);
            while world.time() < 8.0 {
                let controls = Controls { throttle: 0.7, steer: (world.time() as f32).sin(), ..Controls::default() };
                let mut other = world.clone();
                other.retune(plain.clone());
                other.step(controls);
                world.step(controls);
                let [a, b] = [&world, &other].map(|world| world.vehicle().chassis());
                let gap = a.velocity.distance(b.velocity) + a.angular_velocity.distance(b.angular_velocity);
                // A step's worth of gravity is 0.16 m/s.
                assert!(gap < 1e-4, "{name} is {gap} out at {} s", world.time());
            }
        }
    }
}
