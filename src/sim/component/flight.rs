//! Rotors, and the assist that flies them.

use glam::{Vec3, vec3};

use super::{ComponentState, Step};
use crate::model::{
    Blueprint,
    component::{FlightAssist, MainRotor, TailRotor, of_kind},
};

/// Its level is its collective: 1 carries its share of the weight.
pub(super) fn main_rotor(rotor: &MainRotor, state: &mut ComponentState, step: &mut Step) {
    let controls = step.controls;
    let situation = step.situation;
    let chassis = *step.chassis;
    let idles = situation.landed && controls.rise <= 0.0;
    let asked = rotor.collective(controls.rise).min(rotor.collective(1.0) * situation.power);
    state.follow(if idles { 0.0 } else { asked }, rotor.collective_time, step.dt);

    let up = chassis.up();
    let (forward, left) = chassis.level_axes();
    let tipped = [(forward, rotor.pitch_dead_zone_deg), (left, rotor.roll_dead_zone_deg)].map(|(axis, dead_zone)| {
        let share = up.dot(axis);
        let ignored = dead_zone.to_radians().sin();
        share - share.clamp(-ignored, ignored)
    });
    let rising = (1.0 - tipped[0].powi(2) - tipped[1].powi(2)).max(0.0).sqrt().copysign(up.y);
    let [ahead, aside] = tipped.map(|share| (share * rotor.tilt_scale).clamp(-1.0, 1.0));
    let weight = step.mass.total * step.gravity() / of_kind!(step.blueprint.vehicle(), MainRotor).count() as f32;
    let lift = rotor.lift(weight, state.level, chassis.centre().y);
    let at = step.mass.centre + Vec3::Y * rotor.height_offset;
    state.push(step, (forward * ahead + left * aside + Vec3::Y * rising) * lift, at);
    let cyclic = vec3(-controls.pitch * rotor.pitch_torque, 0.0, controls.roll * rotor.roll_torque);
    state.twist(step, chassis.rotation * cyclic * (2.0 * state.level).min(1.0));
}

pub(super) fn tail_rotor(rotor: &TailRotor, state: &mut ComponentState, step: &mut Step) {
    state.level = step.controls.steer * step.situation.power;
    let torque = rotor.force * rotor.position.distance(step.mass.centre) * state.level;
    state.twist(step, step.chassis.up() * -torque);
}

/// The torque that the rotors give at full input, about the body's left, up and forward axes.
fn authority(blueprint: &Blueprint) -> Vec3 {
    let vehicle = blueprint.vehicle();
    let centre = blueprint.mass().centre;
    let cyclic: Vec3 = of_kind!(vehicle, MainRotor).map(|rotor| vec3(rotor.pitch_torque, 0.0, rotor.roll_torque)).sum();
    cyclic.with_y(of_kind!(vehicle, TailRotor).map(|rotor| rotor.force * rotor.position.distance(centre)).sum())
}

/// Turns what the pilot asks for into cyclic, pedals and collective.
pub(super) fn assist(assist: &FlightAssist, step: &mut Step) {
    let asked = step.controls;
    let chassis = *step.chassis;
    let gravity = step.gravity().max(0.1);
    let Some(rotor) = of_kind!(step.blueprint.vehicle(), MainRotor).next() else { return };
    if step.situation.landed && asked.rise <= 0.0 {
        return;
    }
    let (forward, left) = chassis.level_axes();
    let ahead = chassis.velocity.dot(forward);
    let aside = chassis.velocity.dot(left);
    let max_roll = assist.max_roll_deg.to_radians();
    // At speed it turns no faster than its bank can pull it round.
    let pull = gravity
        * (max_roll.min(1.4) - rotor.roll_dead_zone_deg.to_radians()).max(0.1).tan()
        * rotor.tilt_scale.max(1.0);
    let turn = asked.steer * assist.turn_rate_deg_s.to_radians().min(pull / ahead.abs().max(0.1));
    let tilt_for = |acceleration: f32, dead_zone: f32| {
        let tilt = (acceleration / gravity / rotor.tilt_scale.max(0.1)).atan();
        tilt + (10.0 * tilt).clamp(-1.0, 1.0) * dead_zone.to_radians()
    };
    let dive = assist.forward_tilt_deg.to_radians();
    let flare = assist.back_tilt_deg.to_radians();
    let nose_up = (asked.pitch - asked.push()).clamp(-1.0, 1.0);
    let holding = if asked.boost { 0.0 } else { assist.hold_position * (1.0 - nose_up.abs()) };
    let pitch =
        nose_up * if nose_up > 0.0 { flare } else { dive } + tilt_for(holding * ahead, rotor.pitch_dead_zone_deg);
    let to_right = assist.bank * ahead * turn + assist.hold_position * (1.0 - asked.roll.abs()) * aside;
    let roll = asked.roll * max_roll + tilt_for(to_right, rotor.roll_dead_zone_deg);

    // Each angle's error asks for a rate, and each rate's error for a torque. Together they are critically damped.
    let errors = left * (chassis.pitch() - pitch.clamp(-dive, flare))
        + forward * (roll.clamp(-max_roll, max_roll) - chassis.roll());
    let wanted = errors * (assist.response / 2.0) - Vec3::Y * turn;
    let spin_up = (wanted - chassis.angular_velocity) * (2.0 * assist.response)
        + wanted * step.blueprint.vehicle().body.angular_damping;
    let torque = step.mass.inertia * (chassis.rotation.inverse() * spin_up);
    let most = authority(step.blueprint);
    let input = |axis: usize| if most[axis] == 0.0 { 0.0 } else { (torque[axis] / most[axis]).clamp(-1.0, 1.0) };
    step.controls.pitch = -input(0);
    step.controls.steer = -input(1);
    step.controls.roll = input(2);

    let holding = assist.hold_height * (1.0 - asked.rise.abs()) * chassis.velocity.y / gravity;
    let extra = (rotor.collective(asked.rise) - holding) / chassis.up().y.max(0.5) - 1.0;
    step.controls.rise = (extra / if extra > 0.0 { rotor.climb } else { rotor.sink }.max(1e-6)).clamp(-1.0, 1.0);
}
