//! The controlled kind of hover: it works out the motion that it wants, and pushes the body toward that.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use super::{ComponentState, Step};
use crate::model::{body::on_side, component::HoverDrive};

/// The ground under the body, as one plane.
struct Lie {
    /// Its height under the origin.
    height: f32,
    normal: Vec3,
}

/// Its level goes from 0 when parked to 1 when under way.
pub(super) fn apply(drive: &HoverDrive, state: &mut ComponentState, step: &mut Step) {
    state.follow(f32::from(!step.controls.park), drive.park_time, step.dt);
    let Some(lie) = lie(drive, step).filter(|_| step.situation.power > 0.0 || step.controls.park) else { return };
    let chassis = *step.chassis;
    let dt = step.dt;
    let gap = chassis.origin.y - lie.height;
    if gap > drive.reach || chassis.up().y < 0.0 {
        return;
    }
    state.ground = Some(gap);
    // Kept well below what the step can follow.
    let omega = (TAU * drive.frequency).min(0.4 / dt);
    let wanted_gap = drive.park_height + (drive.height - drive.park_height) * state.level;
    let parting = chassis.velocity.dot(lie.normal) / lie.normal.y;
    let damping = (1.4 * omega + drive.cushion).min(1.0 / dt);
    let lift = (omega * omega * (wanted_gap - gap) - damping * parting).clamp(-step.gravity(), drive.max_lift);
    let boost = if step.controls.boost { drive.boost_scale } else { 1.0 };
    let (pushing, along) = travel(drive, step, state.level, boost, &lie);
    state.push(step, (along + Vec3::Y * (lift + step.gravity())) * step.mass.total, step.mass.centre);

    let up = (lie.normal + pushing * drive.lean_deg.to_radians().tan()).normalize();
    let turn = step.controls.turn(chassis.forward_speed()) * drive.turn_rate_deg_s.to_radians() * boost * state.level;
    let wanted = chassis.up().cross(up) * (omega / 1.4) - lie.normal * turn;
    let spin_up =
        (wanted - chassis.angular_velocity) * (1.4 * omega) + wanted * step.blueprint.vehicle().body.angular_damping;
    state.twist(step, chassis.rotation * (step.mass.inertia * (chassis.rotation.inverse() * spin_up)));
}

/// The way it is being driven, and the level acceleration that results.
fn travel(drive: &HoverDrive, step: &Step, under_way: f32, boost: f32, lie: &Lie) -> (Vec3, Vec3) {
    let velocity = step.chassis.velocity.with_y(0.0);
    let (forward, left) = step.chassis.level_axes();
    let asked = vec3(-step.controls.roll, 0.0, step.controls.push()) * under_way;
    let pushing = left * asked.x + forward * asked.z;
    let mut thrust = (left * (asked.x * drive.strafe_acceleration) + forward * (asked.z * drive.acceleration))
        * boost
        * step.situation.power;
    let slope = lie.normal.y.min(1.0).acos().to_degrees();
    let uphill = -lie.normal.with_y(0.0).normalize_or_zero();
    let lost = 1.0 - drive.uphill_share(slope);
    thrust -=
        uphill * (thrust.dot(uphill).max(0.0) * lost + step.gravity() * slope.to_radians().sin() * lost * under_way);

    let heading = velocity.normalize_or_zero();
    let speed = velocity.length();
    let way = pushing.normalize_or_zero();
    let unasked = velocity - way * velocity.dot(way).max(0.0);
    let grip = (drive.grip + 8.0 * (1.0 - under_way)).min(1.0 / step.dt);
    let total = thrust - heading * drive.drag_at(speed).min(speed / step.dt) - unasked * grip;
    // The thrust eases off as the top speed nears.
    let allowed = 4.0 * (drive.top_speed * boost * pushing.length().min(1.0) - speed)
        + speed * step.blueprint.vehicle().body.linear_damping;
    (pushing, total - heading * (total.dot(heading) - allowed).clamp(0.0, thrust.dot(heading).max(0.0)))
}

fn lie(drive: &HoverDrive, step: &Step) -> Option<Lie> {
    let chassis = &*step.chassis;
    let (forward, left) = step.chassis.level_axes();
    let lead = (chassis.velocity.with_y(0.0) * drive.look_ahead).clamp_length_max(6.0);
    let probes =
        [drive.front_probe, on_side(drive.front_probe, -1.0), drive.rear_probe, on_side(drive.rear_probe, -1.0)];
    let under = |from: Vec3| {
        let reach = from.y - chassis.origin.y + 2.0 * drive.reach;
        Some(from.y - step.around.drop_from(from, reach, step.situation.water_level)?)
    };
    let heights = probes.map(|probe| {
        let from = chassis.origin + left * probe.x + forward * probe.z + Vec3::Y * (probe.y + 0.5 * probe.z.abs());
        let ahead = under(from + lead + Vec3::Y * 0.3 * lead.length());
        // What lies ahead counts only where it rises, and then by half.
        under(from).map(|here| here.max(ahead.map_or(here, |ahead| ahead.midpoint(here))))
    });
    let lowest = heights.iter().flatten().copied().reduce(f32::min)?;
    let [front_left, front_right, rear_left, rear_right] = heights.map(|height| height.unwrap_or(lowest));
    let front = front_left.midpoint(front_right);
    let rear = rear_left.midpoint(rear_right);
    let gradient = |rise: f32, run: f32| if run.abs() < 0.01 { 0.0 } else { (rise / run).clamp(-2.0, 2.0) };
    let along = gradient(front - rear, probes[0].z - probes[2].z);
    let across = gradient(front_left + rear_left - front_right - rear_right, 2.0 * (probes[0].x + probes[2].x));
    let middle = under(chassis.origin + Vec3::Y * probes[0].y.max(0.5)).unwrap_or(lowest);
    let height = (front - along * probes[0].z).max(middle);
    Some(Lie { height, normal: (Vec3::Y - forward * along - left * across).normalize() })
}
