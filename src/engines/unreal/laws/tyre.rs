//! Both tyres. Each is two rows with a compliance and a limit, and they differ in how the spin joins in.
//!
//! A KCar's tyre is a body, so its spin is solved with the rows. An SVehicle's wheel is only a number: it is stepped
//! first, with the last step's load, and then either pushes the hub or lets the contact resist.

use glam::{Vec2, vec2};

use super::{
    drive::{Driveline, RELEASED, gearing},
    drive_of, grip_of,
};
use crate::{
    engines::unreal::settings::{Grip, PLOTTED_AT, SlipInput},
    model::{Blueprint, wheel_plan::WheelPlan},
    sim::{Chassis, Wheel, component::Step, row::Row, tyre::CRAWL, wheel::FLAT_DRAG},
};

/// Slower than this over the ground, in m/s, a wheel has no slip angle.
const STILL: f32 = 0.05;
/// Beyond this share of its grip, a tyre's sliding is skidding and not creep.
const NEAR_LIMIT: f32 = 0.7;
/// A sticky tyre holds on while it is within this of just touching, in m.
const CLINGING: f32 = 0.02;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Patch {
    /// Along the road, then across it: softness for an impulse, and force over load.
    softness: Vec2,
    friction: Vec2,
    along: Along,
    /// A sticky tyre's pull, and the most impulse that it has.
    cling: (Row, f32),
    touched: bool,
}

#[derive(Debug, Clone, Copy)]
enum Along {
    /// It takes the hub toward a speed, with no more than this impulse.
    Toward { speed: f32, most: f32 },
    /// It joins the road to the spin. The brake has given this much of the impulse that it has.
    Rolling { braked: f32, brake: f32 },
}

impl Default for Along {
    fn default() -> Self {
        Self::Toward { speed: 0.0, most: 0.0 }
    }
}

/// Gives the track wheels of each side one speed.
pub(super) fn join_tracks(blueprint: &Blueprint, wheels: &mut [Wheel]) {
    for left in [true, false] {
        let belongs = |wheel: &Wheel, plan: &WheelPlan| {
            let tracked = matches!(grip_of(blueprint, plan), Some(Grip::Wheel { slip_input: SlipInput::Track, .. }));
            tracked && !wheel.lost && (plan.hub.x > 0.0) == left
        };
        let side = wheels.iter().zip(&blueprint.wheels).filter(|(wheel, plan)| belongs(wheel, plan));
        let (sum, count) =
            side.fold((0.0, 0.0), |(sum, count), (wheel, plan)| (sum + wheel.spin * plan.radius, count + 1.0));
        for (wheel, plan) in wheels.iter_mut().zip(&blueprint.wheels).filter(|(wheel, plan)| belongs(wheel, plan)) {
            wheel.spin = sum / count / plan.radius;
        }
    }
}

/// Of the contact over the ground: forward, then to the left.
fn ground_speed(wheel: &Wheel, chassis: &Chassis) -> Vec2 {
    wheel.contact.map_or(vec2(chassis.forward_speed(), 0.0), |contact| {
        let velocity = chassis.velocity_at(contact.arm) - contact.ground.velocity;
        vec2(velocity.dot(contact.forward), velocity.dot(contact.left))
    })
}

fn slip_angle(speed: Vec2) -> f32 {
    if speed.length() < STILL { 0.0 } else { (-speed.y).atan2(speed.x.abs()) }
}

/// Another engine's drivetrain turns the wheel itself, and only reports its torque.
fn own_torque(wheel: &Wheel, step: &Step) -> f32 {
    drive_of(step.blueprint).map_or(0.0, |_| wheel.drive_torque)
}

/// What the brakes and a flat tyre can resist the spin with, in N·m.
fn resistance(wheel: &Wheel, plan: &WheelPlan, step: &Step) -> f32 {
    let brakes = step.controls.brake * plan.brake_torque + step.controls.handbrake * plan.handbrake_torque;
    brakes + f32::from(wheel.flat) * FLAT_DRAG * wheel.load * plan.radius
}

impl Patch {
    pub fn prepare(
        &mut self,
        law: &Grip,
        wheel: &mut Wheel,
        plan: &WheelPlan,
        driveline: &Driveline,
        start: &Chassis,
        step: &mut Step,
    ) {
        let speed = ground_speed(wheel, start);
        wheel.tread.road_speed = speed.x;
        wheel.tread.spin_response = 1.0 / plan.inertia;
        let at_hub = match law {
            Grip::Wheel { .. } => self.step_wheel(law, wheel, plan, driveline, speed, step),
            Grip::Tire { .. } => {
                self.ready_tire(law, wheel, plan, step);
                false
            }
        };
        let tread = &mut wheel.tread;
        let Some(contact) = wheel.contact else { return (tread.longitudinal, tread.lateral) = Default::default() };
        let arm = plan.force_point.map_or(contact.arm, |point| start.arm(point));
        tread.longitudinal.aim(start, contact.forward, if at_hub { start.arm(wheel.hub) } else { arm }, contact.ground);
        // A pivoting tank's tracks scrub round freely, and still keep it from sliding sideways.
        let arm = if driveline.is_pivoting() { arm.reject_from_normalized(contact.forward) } else { arm };
        tread.lateral.aim(start, contact.left, arm, contact.ground);
        self.friction *= contact.grip;
    }

    /// Steps an SVehicle wheel's spin. True if it then pushes the hub.
    fn step_wheel(
        &mut self,
        law: &Grip,
        wheel: &mut Wheel,
        plan: &WheelPlan,
        driveline: &Driveline,
        speed: Vec2,
        step: &mut Step,
    ) -> bool {
        let Grip::Wheel {
            long_friction,
            long_slip,
            lat_friction,
            lat_friction_at_speed,
            lat_slip,
            slip_input,
            handbrake_friction,
            handbrake_slip,
            road_torque_scale,
            chassis_torque_scale,
            min_brake_force,
            ..
        } = law
        else {
            return false;
        };
        let controls = step.controls;
        let dt = step.dt;
        let gearing = gearing(step.blueprint, plan);
        let spin = wheel.spin * gearing;
        let radius = plan.radius / gearing;
        let (way, engine) = if plan.drive > 0.0 { (driveline.way(plan), driveline.inertia) } else { (0.0, 0.0) };
        let inertia = plan.inertia + engine;
        let grip = wheel.contact.map_or(0.0, |contact| contact.grip);
        let sliding = spin * radius - speed.x;
        let force = wheel.load * grip * long_friction.at(sliding.abs());
        // The road can bring the wheel to its own speed and no further, however light the wheel is.
        let road = (road_torque_scale * radius * force).min(sliding.abs() / radius * inertia / dt) * sliding.signum();
        wheel.brake_torque = resistance(wheel, plan, step).min(spin.abs() * inertia / dt);
        let torque = own_torque(wheel, step) - wheel.brake_torque.copysign(spin);
        let next = spin + (torque - road) / inertia * dt;
        wheel.spin = if next * way < 0.0 { 0.0 } else { next / gearing };
        if wheel.load > 0.0 {
            step.chassis.twist((wheel.mount.angular * (-torque * chassis_torque_scale * dt)).into());
        }

        let pushes = controls.brake <= RELEASED && torque * spin >= 0.0;
        let min_brake_force = driveline.crawl_brake_force.unwrap_or(*min_brake_force);
        self.along = match pushes {
            true => Along::Toward { speed: spin * radius, most: force * dt },
            false => Along::Toward { speed: 0.0, most: (force + controls.brake * min_brake_force * grip) * dt },
        };
        let input = match slip_input {
            SlipInput::Angle => slip_angle(speed).abs().to_degrees(),
            SlipInput::Spin => spin.abs(),
            SlipInput::Track => (spin * radius).abs(),
        };
        let friction = match step.chassis.forward_speed() {
            ahead if ahead > 0.0 && lat_friction_at_speed.points().len() > 1 => lat_friction_at_speed.at(ahead),
            _ => *lat_friction,
        };
        let loosened = |factor: f32| 1.0 + controls.handbrake * (factor - 1.0);
        self.softness =
            vec2(if pushes { 0.0 } else { *long_slip }, lat_slip.at(input) * loosened(*handbrake_slip)) / dt;
        self.friction = vec2(long_friction.peak().1, friction * loosened(*handbrake_friction));
        self.cling = Default::default();
        pushes
    }

    fn ready_tire(&mut self, law: &Grip, wheel: &mut Wheel, plan: &WheelPlan, step: &mut Step) {
        let &Grip::Tire {
            roll_friction,
            lateral_friction,
            roll_slip,
            lateral_slip,
            min_slip,
            slip_rate,
            handbrake_friction,
            handbrake_slip,
            adhesion,
            restitution,
            mass,
            ..
        } = law
        else {
            return;
        };
        let handbrake = step.controls.handbrake;
        let dt = step.dt;
        let slip = vec2(roll_slip, lateral_slip).min(Vec2::splat(min_slip + slip_rate * wheel.spin.abs()));
        self.softness = (slip + Vec2::Y * (handbrake * handbrake_slip)).max(Vec2::ZERO) / dt;
        self.friction = vec2(roll_friction, lateral_friction + handbrake * handbrake_friction).max(Vec2::ZERO);
        let braked = if let Along::Rolling { braked, .. } = self.along { braked } else { 0.0 };
        self.along = Along::Rolling { braked, brake: resistance(wheel, plan, step) * dt };
        wheel.twist(plan, step.chassis, own_torque(wheel, step) * dt);

        self.cling = (Row::default(), adhesion * dt);
        let contact = wheel.contact.filter(|contact| contact.overlap > -CLINGING);
        let was_touching = std::mem::replace(&mut self.touched, contact.is_some());
        let Some(contact) = contact else { return };
        let closing = (contact.ground.velocity - step.chassis.velocity_at(contact.arm)).dot(contact.normal);
        if !was_touching && closing > 0.0 {
            step.chassis.push(contact.normal * (restitution * mass.min(step.mass.total / 4.0) * closing), contact.arm);
        }
        if adhesion > 0.0 && contact.overlap < CLINGING {
            self.cling.0.aim(step.chassis, contact.normal, contact.arm, contact.ground);
        }
    }

    pub fn solve(&mut self, wheel: &mut Wheel, plan: &WheelPlan, chassis: &mut Chassis, pass: usize) {
        let most = self.friction * wheel.normal_impulse();
        let per_impulse = plan.radius / plan.inertia;
        if pass == 0 {
            wheel.tread.longitudinal.warm_start(chassis);
            wheel.tread.lateral.warm_start(chassis);
        }
        if let Along::Rolling { braked, brake } = &mut self.along {
            if pass == 0 {
                wheel.spin -= wheel.tread.longitudinal.impulse * per_impulse;
                wheel.twist(plan, chassis, *braked);
            }
            let stopping = -wheel.spin_against(chassis) / (1.0 / plan.inertia + wheel.mount.response);
            let total = (*braked + stopping).max(-*brake).min(*brake);
            wheel.twist(plan, chassis, total - std::mem::replace(braked, total));
        }
        if wheel.contact.is_none() {
            return;
        }
        let row = &mut wheel.tread.longitudinal;
        match self.along {
            Along::Toward { speed, most } => row.solve(chassis, speed, self.softness.x, (-most, most)),
            Along::Rolling { .. } => {
                let before = row.impulse;
                let softness = self.softness.x;
                let sliding = wheel.spin * plan.radius - row.velocity(chassis) - softness * before;
                let wanted = before + sliding / (row.response + plan.radius * per_impulse + softness);
                row.set(chassis, wanted.max(-most.x).min(most.x));
                wheel.spin -= (row.impulse - before) * per_impulse;
            }
        }
        wheel.tread.lateral.solve(chassis, 0.0, self.softness.y, (-most.y, most.y));
        if self.cling.0.response > 0.0 {
            self.cling.0.solve(chassis, 0.0, 0.0, (-self.cling.1, 0.0));
        }
    }

    pub fn finish(&self, wheel: &mut Wheel, plan: &WheelPlan, step: &Step) {
        if let Along::Rolling { braked, .. } = self.along {
            wheel.brake_torque = braked.abs() / step.dt;
        }
        if wheel.load == 0.0 {
            return;
        }
        let speed = ground_speed(wheel, step.chassis);
        let road = speed.x.abs().max(CRAWL);
        wheel.slip_ratio = (wheel.spin * plan.radius - speed.x) / road;
        wheel.slip_angle = (-speed.y).atan2(road);
        let forces = vec2(wheel.longitudinal_force, wheel.lateral_force).abs();
        let used = (forces / (self.friction * wheel.load).max(Vec2::splat(1e-6))).max_element().min(1.0);
        // These tyres peak at a speed of sliding, whatever the road speed.
        let past = wheel.sliding(plan, step.chassis).length() / (plan.friction.peak_slip[0] * PLOTTED_AT).max(CRAWL);
        wheel.grip_used = if used > NEAR_LIMIT { used.max(past) } else { used };
    }
}
