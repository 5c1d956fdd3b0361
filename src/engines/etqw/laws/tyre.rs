//! Dry friction at each wheel, and the motor that drives and brakes it. The motor is not limited by grip.

use super::{Corner, controller::Orders, footing};
use crate::{
    engines::etqw::settings::Grip,
    model::wheel_plan::WheelPlan,
    sim::{
        Chassis, Wheel,
        component::Step,
        corner::Tread,
        tyre::CRAWL,
        wheel::{FLAT_DRAG, GroundContact},
    },
};

/// The game slows a wheel at any steering angle at all, which would chatter about zero. It is eased in up to this, in rad.
const SLOWED_FROM: f32 = 0.004;

fn grounded(wheel: &Wheel) -> Option<GroundContact> {
    wheel.contact.filter(|contact| contact.overlap > 0.0)
}

/// 0 for the left, 1 for the right.
fn side(plan: &WheelPlan) -> usize {
    usize::from(plan.hub.x < 0.0)
}

/// For each track, how much harder its grounded wheels pull to make up for those in the air.
pub(super) fn track_shares(wheels: &[Wheel], plans: &[WheelPlan]) -> [f32; 2] {
    [0, 1].map(|own| {
        let track = wheels.iter().zip(plans).filter(|(_, plan)| plan.in_track && side(plan) == own);
        let down = track.clone().filter_map(|(wheel, _)| grounded(wheel)).count();
        (track.count() as f32 / down.max(1) as f32).min(2.0)
    })
}

/// The speed and the share of the force for a wheel on the inside of a turn. The game halves its `target`,
/// here for a `share` of the time.
fn slowing(target: f32, speed: f32, share: f32) -> (f32, f32) {
    match () {
        () if share == 0.0 => (target, 1.0),
        () if speed.abs() < 0.5 * target.abs() => (target * (1.0 - 0.5 * share), 1.0),
        () if share < 0.5 => (target, 1.0 - 2.0 * share),
        () => (0.5 * target, 2.0 * share - 1.0),
    }
}

pub(super) fn prepare(
    law: &Grip,
    wheel: &mut Wheel,
    plan: &WheelPlan,
    corner: &mut Corner,
    (orders, track_shares): (&Orders, [f32; 2]),
    step: &Step,
) {
    let chassis = &*step.chassis;
    let controls = step.controls;
    let contact = grounded(wheel);
    let tread = &mut wheel.tread;
    let handbrake = if plan.handbrake_torque > 0.0 { controls.handbrake } else { 0.0 };
    corner.braking = orders.brake > 0.0 || handbrake > 0.0;
    let slowed = law.slow_on_left && wheel.steer < 0.0 || law.slow_on_right && wheel.steer > 0.0;
    let share = if slowed { (wheel.steer.abs() / SLOWED_FROM).min(1.0) } else { 0.0 };
    let (speed, effort) = slowing(orders.speeds[side(plan)], chassis.forward_speed(), share);
    corner.motor_speed = if corner.braking { 0.0 } else { speed };
    let Some(contact) = contact else {
        *tread = Tread::default();
        corner.rolling = Default::default();
        tread.road_speed = chassis.forward_speed();
        tread.spin_response = 1.0 / plan.inertia;
        corner.motor_limit = f32::from(corner.braking || plan.drive > 0.0 && orders.force > 0.0);
        return;
    };
    let force = if corner.braking {
        // The pedal bites harder on a slope. The plan's torque is what it gives on the level.
        let slope = 1.0 + (5.0 / 1.5) * (1.0 - contact.normal.y).max(0.0).sqrt();
        (orders.brake * plan.brake_torque * slope).max(handbrake * plan.handbrake_torque) / plan.radius
    } else {
        let made_up = if plan.in_track { track_shares[side(plan)] } else { 1.0 };
        orders.force * effort * plan.drive / plan.radius * made_up
    };
    corner.motor_limit = force * law.traction.on(contact.surface) * footing(contact.normal.y) * step.dt;

    let swing = chassis.angular_velocity.cross(contact.arm).dot(contact.left).abs();
    let (scale, fall) = if handbrake > 0.0 { (law.handbrake_slip, 0.6) } else { (1.0, 0.2) };
    let grip = contact.grip * (1.0 - fall * (swing * scale / law.max_slip).min(1.0));
    corner.friction = (law.rolling * grip + f32::from(wheel.flat) * FLAT_DRAG, law.side * grip);
    corner.rolling.aim(chassis, contact.forward, contact.arm, contact.ground);
    tread.longitudinal.aim(chassis, contact.forward, contact.arm, contact.ground);
    tread.lateral.aim(chassis, contact.left, contact.arm, contact.ground);
    tread.road_speed = tread.longitudinal.velocity(chassis);
    tread.spin_response = 1.0 / plan.inertia;
}

pub(super) fn solve(wheel: &mut Wheel, corner: &mut Corner, chassis: &mut Chassis) {
    if wheel.tread.lateral.response > 0.0 {
        let load = wheel.normal_impulse();
        let either_way = |most: f32| (-most, most);
        corner.rolling.solve(chassis, 0.0, 0.0, either_way(corner.friction.0 * load));
        wheel.tread.longitudinal.solve(chassis, corner.motor_speed, 0.0, either_way(corner.motor_limit));
        wheel.tread.lateral.solve(chassis, 0.0, 0.0, either_way(corner.friction.1 * load));
    }
}

pub(super) fn finish(wheel: &mut Wheel, plan: &WheelPlan, corner: &Corner, step: &Step) {
    let torque = wheel.tread.longitudinal.impulse / step.dt * plan.radius;
    (wheel.drive_torque, wheel.brake_torque) = if corner.braking { (0.0, torque.abs()) } else { (torque, 0.0) };
    let Some(contact) = grounded(wheel) else {
        wheel.spin = if corner.motor_limit > 0.0 { corner.motor_speed / plan.radius } else { wheel.spin };
        return;
    };
    wheel.longitudinal_force += corner.rolling.impulse / step.dt;
    let velocity = step.chassis.velocity_at(contact.arm) - contact.ground.velocity;
    let along = velocity.dot(contact.forward);
    let across = velocity.dot(contact.left);
    // Only the handbrake is seen to lock a wheel. Otherwise it turns with the road.
    let locked = plan.handbrake_torque > 0.0 && step.controls.handbrake > 0.5;
    wheel.spin = if locked { 0.0 } else { along / plan.radius };
    wheel.slip_ratio = (wheel.spin * plan.radius - along) / along.abs().max(CRAWL);
    wheel.slip_angle = (-across).atan2(along.abs().max(CRAWL));
    let used = wheel.lateral_force.abs() / (corner.friction.1 * wheel.load).max(1e-6);
    wheel.grip_used = used.max(wheel.slip_angle.tan().abs() / plan.friction.peak_slip[1]);
}
