//! The native tyre and its brake.
//!
//! Slip is a velocity divided by the road speed, so a tyre is a damper that grows without bound as the vehicle slows.
//! Applied as a force it chatters and creeps. Here it is a row whose softness is `speed / (slope · load)`: on the curve
//! when rolling, and rigid at rest, which is static friction.
//!
//! The two slips are measured in units of their peaks and combined as a vector. Both curves are read at its length,
//! and the force is kept within the ellipse that they span.
//!
//! The linkage tilts the two rows, so that part of a tyre's force lifts the body, and the trail moves the lateral row back.
//! A row does no work but against its own slip, so neither can add energy. Both fade out at a crawl, as does relaxation:
//! a tyre at rest is rigid here, and tilted rows would lock the suspension.

use glam::{FloatExt, Vec2, Vec3, vec2};

use super::{
    Chassis, Controls, Wheel,
    corner::{Relaxation, Tread},
    measured::Measured,
    wheel::FLAT_DRAG,
};
use crate::model::{Brakes, Grip, Tyre, law::Axis, trigonometry::atan, wheel_plan::WheelPlan};

/// Below this road speed, in m/s, slip is taken against this speed, so that a tyre at rest is not sliding.
pub(crate) const CRAWL: f32 = 0.5;
/// Below this road speed, in m/s, ABS lets the wheel lock so that the vehicle can stop.
const ABS_CUTOFF: f32 = 1.5;
/// From this speed, in m/s, the linkage, the trail and relaxation act in full.
pub(super) const ROLLING: f32 = 2.0;

pub(super) fn prepare(
    wheel: &mut Wheel,
    plan: &WheelPlan,
    tyre: &Tyre,
    brakes: &Brakes,
    chassis: &Chassis,
    controls: Controls,
    dt: f32,
) {
    let handbrake = if plan.handbrake_torque > 0.0 { controls.handbrake } else { 0.0 };
    let tread = &mut wheel.tread;
    tread.brake_limit = (controls.brake * plan.brake_torque + handbrake * plan.handbrake_torque) * dt;
    if wheel.lost {
        // The stub jams. Spinning free, it would take all the drive from an open differential.
        tread.brake_limit = 1e3 * plan.inertia;
    }
    let Some(contact) = wheel.contact else {
        let brake_limit = tread.brake_limit;
        let brake = tread.brake;
        *tread = Tread {
            brake_limit,
            brake,
            road_speed: chassis.forward_speed(),
            spin_response: 1.0 / plan.inertia,
            ..Tread::default()
        };
        return;
    };
    let lean = wheel.mount.angular.dot(contact.normal.into());
    let load = if wheel.load > 0.0 { wheel.load } else { plan.static_load };
    let measured =
        if let Grip::Measured { law } = &tyre.grip { Some(Measured::new(law, plan, load, lean)) } else { None };
    // A leaning tyre rolls as if steered toward its lean. Turning its axes, unlike adding a force, can do no work.
    let thrust = measured.as_ref().map_or(lean * tyre.camber_thrust, Measured::thrust);
    let forward = (contact.forward - contact.left * thrust).normalize();
    let left = contact.normal.cross(forward);
    let point = plan.force_point.map_or(contact.arm, |point| chassis.arm(point));
    let rolling = ((chassis.velocity_at(point) - contact.ground.velocity).dot(forward) / ROLLING).clamp(-1.0, 1.0);
    tread.lift = plan.linkage.as_ref().map_or(Vec2::ZERO, |linkage| {
        let braked = wheel.brake_torque / (wheel.brake_torque + wheel.drive_torque.abs()).max(1e-3);
        vec2(linkage.driving.lerp(linkage.braking, braked), linkage.sideways) * rolling.abs()
    });
    tread.trail = if measured.is_some() { 0.0 } else { tyre.trail(tread.slip) * rolling };
    // The body takes the pull at the hub. The torque that makes up the rest reaches it through drive and brake.
    let hub = point + contact.normal * plan.radius;
    tread.longitudinal.aim(chassis, forward + contact.normal * tread.lift.x, hub, contact.ground);
    tread.lateral.aim(chassis, left + contact.normal * tread.lift.y, point - forward * tread.trail, contact.ground);

    let blend = |factor: f32| 1.0 + (factor - 1.0) * handbrake;
    tread.grip = contact.grip * blend(tyre.handbrake_friction);
    tread.road_speed = tread.longitudinal.velocity(chassis);
    let sliding = vec2(tread.road_speed - wheel.spin * plan.radius, tread.lateral.velocity(chassis));
    let slip = sliding / tread.road_speed.abs().max(CRAWL);
    let stretch = vec2(1.0, blend(tyre.handbrake_slip));
    let relaxation_length = match measured {
        Some(measured) => measured.read_curves(tread, plan, -slip, stretch, rolling),
        None => read_curves(tread, plan, tyre, slip, stretch * vec2(1.0, tyre.stretch(load)), lean),
    };
    relax(tread, relaxation_length, sliding.y, load, dt);
    tread.rolling =
        (tyre.rolling_resistance + contact.surface.rolling_resistance() + f32::from(wheel.flat) * FLAT_DRAG)
            * plan.radius;
    let abs = brakes.abs && controls.brake > 0.0 && handbrake == 0.0 && tread.road_speed.abs() > ABS_CUTOFF;
    tread.abs_share = abs.then_some(1.0 - brakes.abs_slip);
}

/// Sets the rows' give and limits for this slip, with the curves' slips multiplied by `stretch`. Gives the relaxation length.
#[inline(always)]
fn read_curves(tread: &mut Tread, plan: &WheelPlan, tyre: &Tyre, slip: Vec2, stretch: Vec2, lean: f32) -> f32 {
    let peak_slip = Vec2::from(plan.friction.peak_slip);
    // Camber moves the peak along the first slope, so the cornering stiffness stays.
    let camber = if tyre.camber_grip > 0.0 { tyre.camber_factors(lean * slip.y.signum()) } else { Vec2::ONE };
    tread.peak_slip = peak_slip * stretch * camber;
    tread.slip = (slip / tread.peak_slip).length().max(1e-3);
    let on_curve = peak_slip * tread.slip;
    let across = tyre.grip.at(Axis::Lateral, atan(on_curve.y));
    let friction = vec2(tyre.grip.at(Axis::Longitudinal, on_curve.x), across) * camber;
    // Short of the peak the row follows the line from the origin to the curve. Past it, the curve is only a limit.
    tread.give = tread.road_speed.abs() * tread.peak_slip * tread.slip.min(1.0) / friction.max(Vec2::splat(1e-6));
    tread.peak = Vec2::from(plan.friction.peak) * camber;
    tread.limit = if tread.slip < 1.0 { tread.peak } else { friction };
    tread.is_sensitive = true;
    tread.twist = 0.0;
    tyre.relaxation_length
}

/// With the side force F lagging by L steps behind that of the slip velocity v, and s the row's softness,
///
/// ```text
/// θ·v + (1 − θ)·v₀ + s·(F + L·(F − F₀)) = 0
/// ```
///
/// which is a softer row that starts from the last step's force. A lagging tyre is a spring, and like the suspension's it is
/// explicit until it is too stiff for the step. In a slide it is implicit, to weigh the same as the other row in the ellipse.
#[inline(always)]
fn relax(tread: &mut Tread, length: f32, sideways: f32, load: f32, dt: f32) {
    tread.relaxation = Relaxation::default();
    // Half a step less makes the force decay by the true exponential.
    let lag = length / (tread.road_speed.abs().max(ROLLING) * dt) - 0.5;
    if lag > 0.0 {
        let stiffness = 4.0 * tread.lateral.response * load * dt / (tread.give.y * (1.0 + lag)).max(1e-9);
        let per_theta = (1.0 + lag).min(1.0 / stiffness.max(tread.slip.powi(4)).min(1.0));
        tread.relaxation = Relaxation {
            softening: (1.0 + lag) * per_theta - 1.0,
            memory: lag * per_theta * tread.lateral.impulse,
            slip: (per_theta - 1.0) * sideways,
        };
    }
}

/// The tyre's grip at this load, as a share of its curves'.
#[inline(always)]
fn load_factor(tread: &Tread, tyre: &Tyre, load: f32) -> f32 {
    if tread.is_sensitive { tyre.load_factor(load) } else { 1.0 }
}

pub(super) fn warm_start(wheel: &mut Wheel, plan: &WheelPlan, chassis: &mut Chassis) {
    wheel.tread.longitudinal.warm_start(chassis);
    wheel.tread.lateral.warm_start(chassis);
    wheel.spin -= wheel.tread.longitudinal.impulse * plan.radius / plan.inertia;
    wheel.twist(plan, chassis, wheel.tread.brake);
}

/// Solves tyre and brake together. One at a time they would hardly converge, with so light a wheel between them.
#[inline(always)]
pub(super) fn solve(
    wheel: &mut Wheel,
    plan: &WheelPlan,
    tyre: &Tyre,
    chassis: &mut Chassis,
    wheel_count: f32,
    dt: f32,
) {
    let load = wheel.normal_impulse();
    let tread = &wheel.tread;
    let radius = plan.radius;
    let per_inertia = 1.0 / plan.inertia;
    let grip = load * tread.grip * load_factor(tread, tyre, load * dt.recip());
    let limit = tread.limit * grip;
    let mut softness = tread.give / grip.max(1e-12);
    let remembered = softness.y * tread.relaxation.memory - tread.relaxation.slip;
    softness.y *= 1.0 + tread.relaxation.softening;

    // How the slip velocity and the spin against the body answer the tyre's impulse and the brake's.
    let body = tread.longitudinal.response;
    let mount = wheel.mount.response;
    let shared = wheel.mount.turn.dot(tread.longitudinal.angular);
    let slip_by_tyre = body + radius * radius * per_inertia;
    let spin_by_brake = per_inertia + mount;
    let coupling = -shared - radius * per_inertia;
    let was_tyre = tread.longitudinal.impulse;
    let was_brake = tread.brake;
    let road_speed = tread.longitudinal.velocity(chassis);
    let held_at = tread.abs_share.map_or(0.0, |share| share * road_speed / radius);
    let slip = road_speed - wheel.spin * radius - slip_by_tyre * was_tyre - coupling * was_brake;
    let spin = wheel.spin_against(chassis) - held_at - coupling * was_tyre - spin_by_brake * was_brake;
    let sideways = tread.lateral.free_velocity(chassis) - remembered;

    let most = tread.brake_limit + tread.rolling * load;
    let (low, high) = match tread.abs_share {
        Some(_) if held_at > 0.0 => (-most, 0.0),
        Some(_) => (0.0, most),
        None => (-most, most),
    };
    let yielding = |along: f32| vec2(along, tread.lateral.response) + softness;
    let slip_under = |brake: f32| vec2(slip + coupling * brake, sideways);
    let holding = |tyre: Vec2| -(spin + coupling * tyre.x) * spin_by_brake.recip();
    // Most often the brake gives all it can, the same way as before, and the wheel turns on.
    let mut brake = if was_brake < 0.0 { low } else { high };
    let (mut impulse, mut sliding) = within_ellipse(slip_under(brake), yielding(slip_by_tyre), limit);
    if holding(impulse).clamp(low, high) != brake {
        let locked = (body * mount - shared * shared + per_inertia * (body + radius * (radius * mount - 2.0 * shared)))
            / spin_by_brake;
        (impulse, sliding) =
            within_ellipse(vec2(slip - coupling * spin / spin_by_brake, sideways), yielding(locked), limit);
        brake = holding(impulse);
        if !(low..=high).contains(&brake) {
            brake = brake.clamp(low, high);
            (impulse, sliding) = within_ellipse(slip_under(brake), yielding(slip_by_tyre), limit);
        }
    }

    let tread = &mut wheel.tread;
    // The other wheels push the same body, so each can count on only its share of it.
    let held = radius * radius / (body + wheel_count * chassis.inverse_mass + softness.x);
    tread.spin_response = 1.0 / (plan.inertia + if sliding { 0.0 } else { held });
    tread.brake = brake;
    wheel.brake_torque = brake.abs().min(tread.brake_limit) / dt;
    tread.longitudinal.set(chassis, impulse.x);
    tread.lateral.set(chassis, impulse.y);
    wheel.spin -= (impulse.x - was_tyre) * radius * per_inertia;
    wheel.twist(plan, chassis, brake - was_brake);
}

/// The impulse within the ellipse of `limit` that takes the most energy out of `velocity`, and whether it is on the rim.
///
/// Scaling the unlimited answer down to the rim would point it the wrong way, since a wheel is far lighter along its
/// tread than across it. The right answer is `−velocity / (response + t/limit²)`, with t found by Newton's method.
#[inline(always)]
fn within_ellipse(velocity: Vec2, response: Vec2, limit: Vec2) -> (Vec2, bool) {
    let free = -velocity * response.recip();
    if (free * limit.recip()).length_squared() <= 1.0 { (free, false) } else { on_the_rim(velocity, response, limit) }
}

#[inline(never)]
fn on_the_rim(velocity: Vec2, response: Vec2, limit: Vec2) -> (Vec2, bool) {
    if limit.max_element() < 1e-9 {
        return (Vec2::ZERO, true);
    }
    let limit = limit.max(Vec2::splat(1e-4 * limit.max_element()));
    let shape = limit / limit.max_element();
    let pull = -velocity * shape / limit.max_element();
    let mut resistance = response * shape * shape;
    let mut share = pull / resistance;
    if share.length_squared() <= 1.0 {
        return (share * limit, false);
    }
    // Neither share can exceed 1, which gives a start from below that is already near.
    resistance += (pull.abs() - resistance).max_element().max(0.0);
    for _ in 0..2 {
        share = pull / resistance;
        let squared = share.length_squared();
        resistance += (squared.sqrt() - 1.0).max(0.0) * squared / share.dot(share / resistance).max(1e-30);
    }
    ((pull / resistance).normalize_or_zero() * limit, true)
}

pub(super) fn finish(wheel: &mut Wheel, plan: &WheelPlan, tyre: &Tyre, chassis: &Chassis) {
    let tread = &wheel.tread;
    let road_speed = tread.longitudinal.velocity(chassis);
    let slip =
        vec2(wheel.spin * plan.radius - road_speed, -tread.lateral.velocity(chassis)) / road_speed.abs().max(CRAWL);
    wheel.slip_ratio = slip.x;
    wheel.slip_angle = atan(slip.y);
    wheel.aligning_torque = tread.twist - tread.trail * wheel.lateral_force;
    let most = tread.peak * (wheel.load * tread.grip * load_factor(tread, tyre, wheel.load));
    let used = (vec2(wheel.longitudinal_force, wheel.lateral_force) / most.max(Vec2::splat(1e-6))).length();
    let combined = (slip / tread.peak_slip).length();
    wheel.grip_used = if combined > 1.0 { combined } else { used };
}

/// The impulse that the tyres' sideways grip gave the body in this step.
pub(super) fn sideways_impulse(wheels: &[Wheel]) -> Vec3 {
    wheels.iter().map(|wheel| wheel.tread.lateral.given()).sum()
}
