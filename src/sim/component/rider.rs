//! The rider of a two-wheeler, who leans it by steering or by pushing it over.

use glam::{FloatExt, Vec3};

use super::{ComponentState, Goal, Step};
use crate::{
    model::{Blueprint, component::Lean, law::Axis, wheel_plan::WheelPlan},
    sim::Chassis,
};

/// How long a rider takes to notice that the turn is not what the steering promised, in s.
const TRIM_TIME: f32 = 0.4;
/// The share of the tyres' grip that a rider who counter-steers uses. The rest is needed to come back up.
const MARGIN: f32 = 0.75;

/// Lateral acceleration to the right for each radian of steering. Leaning tips the steering's axis, and sharpens it.
fn pull_per_steer(blueprint: &Blueprint, chassis: &Chassis) -> f32 {
    chassis.forward_speed().powi(2) * blueprint.curvature_per_steer() / chassis.up().y.max(0.3)
}

/// The steering angle of the hardest turn that the rider will lean for.
fn hardest_turn(lean: &Lean, blueprint: &Blueprint, chassis: &Chassis) -> f32 {
    let pull = blueprint.vehicle().gravity * lean.max_lean_deg.to_radians().tan();
    (pull / pull_per_steer(blueprint, chassis).abs().max(1e-6)).atan()
}

/// The steering angle of the steady turn that full input asks for.
pub(crate) fn full_input(lean: &Lean, blueprint: &Blueprint, chassis: &Chassis) -> f32 {
    hardest_turn(lean, blueprint, chassis).min(blueprint.vehicle().steering.lock(chassis.speed()))
}

/// The input asks for a steady turn. A rider who counter-steers then sets the bars to whatever leans the bike into it.
pub(super) fn steer(lean: &Lean, state: &mut ComponentState, step: &mut Step) {
    let steering = &step.blueprint.vehicle().steering;
    let lock = steering.lock(step.chassis.speed());
    step.controls.steer *= (hardest_turn(lean, step.blueprint, step.chassis) / lock.max(1e-6)).min(1.0);
    let riding = riding(lean, step);
    // The bench asks for a turn by its angle. Anyone else who gives an angle takes the bars.
    if riding == 0.0 || step.controls.steer_angle.is_some() && !step.controls.test_pilot {
        return;
    }
    let asked = step.controls.steer_angle.unwrap_or(step.controls.steer * lock);
    let angle = asked.lerp(balancing_angle(lean, asked, state, step), riding);
    let most = steering.max_angle_deg.to_radians();
    step.controls.steer_angle = Some(angle.clamp(-most, most));
    step.controls.brake = step.controls.brake.min(1f32.lerp(brake_to_spare(step), riding));
}

fn usable_grip(blueprint: &Blueprint) -> f32 {
    let grip = |wheel: &WheelPlan| {
        let peak = wheel.friction.peak[Axis::Lateral as usize];
        blueprint.tyre(wheel).friction_from(Axis::Lateral, peak, wheel.static_load, 1.0)
    };
    MARGIN * blueprint.wheels.iter().map(grip).fold(f32::MAX, f32::min)
}

/// The most brake that a rider gives at this lean, who stands the bike up before braking in full.
fn brake_to_spare(step: &Step) -> f32 {
    /// Nearer to upright than this, in radians, the brake is the driver's own affair.
    const UPRIGHT: f32 = 0.1;
    let blueprint = step.blueprint;
    let lean = step.chassis.roll().abs();
    let full = blueprint.wheels.iter().map(|wheel| wheel.brake_torque / wheel.radius).sum::<f32>() / blueprint.weight();
    let spare = (usable_grip(blueprint).powi(2) - lean.tan().powi(2)).max(0.04).sqrt();
    if lean < UPRIGHT { 1.0 } else { spare / full.max(1e-3) }
}

/// How much of the balance is kept by steering, from 0 to 1.
fn riding(lean: &Lean, step: &Step) -> f32 {
    /// The speeds between which the rider's feet come up, in m/s.
    const PADDLING: (f32, f32) = (3.0, 5.0);
    let situation = step.situation;
    let can = lean.counter_steers && situation.landed && situation.power > 0.0 && step.blueprint.steers_wheels();
    f32::from(can) * ((step.chassis.forward_speed() - PADDLING.0) / (PADDLING.1 - PADDLING.0)).clamp(0.0, 1.0)
}

/// A bike is an inverted pendulum whose foot is moved by the steering: h·φ'' = g·sin φ − a·cos φ, with `a` the acceleration
/// of the tyres' contacts. So the rider chooses φ'' from the lean that is lacking, and steers for the `a` that gives it.
fn balancing_angle(lean: &Lean, asked: f32, state: &mut ComponentState, step: &Step) -> f32 {
    /// How far ahead the tyres' slip is foreseen, in s.
    const MOMENT: f32 = 0.1;
    /// However slowly the rider leans, balance takes a response of this much, in 1/s.
    const STEADY: f32 = 7.0;
    /// In rad/s.
    const FASTEST_SWING: f32 = 1.6;
    /// What the rider brings the turn's lag down to, in s.
    const WATCHFUL: f32 = 0.015;
    let chassis = &*step.chassis;
    let blueprint = step.blueprint;
    let gravity = step.gravity();
    let [rear, front] = ends(blueprint);
    // In a tight turn, the front tyre's force points partly backward.
    let grip = usable_grip(blueprint) * (1.0 - 0.4 * step.controls.brake) * asked.cos().powi(2);
    let most = lean.max_lean_deg.to_radians().min(grip.atan());
    let per_steer = pull_per_steer(step.blueprint, chassis);
    let wanted = (per_steer * asked.tan()).atan2(gravity).clamp(-most, most);
    state.level = wanted / lean.max_lean_deg.to_radians();

    let roll = chassis.roll().clamp(-1.2, 1.2);
    let roll_rate = chassis.angular_velocity.dot(chassis.level_axes().0);
    // The turn lags behind the bars, the more so at speed, and the rider steers on for what it lacks.
    let resistance = |wheel: &WheelPlan| {
        blueprint.tyre(wheel).cornering_stiffness(wheel.static_load) * (wheel.hub.z - step.mass.centre.z).powi(2)
    };
    let lag = step.mass.inertia.y_axis.y * chassis.forward_speed() / (resistance(front) + resistance(rear)).max(1.0);
    // These two gains all but damp it critically.
    let swing = (0.6 * lean.response * (wanted - roll)).clamp(-FASTEST_SWING, FASTEST_SWING);
    let tipping = 2.2 * lean.response.max(STEADY) * (swing - roll_rate);
    let height = (step.mass.centre.y + blueprint.resting_height()).max(0.1);
    let length = height + step.mass.inertia.z_axis.z / (step.mass.total * height);
    // A wide tyre rolls onto its shoulder, and so needs less of a turn for its lean.
    let crown =
        [front, rear].map(|wheel| wheel.width.powi(2) / (8.0 * wheel.radius)).iter().sum::<f32>().min(0.5 * height);
    let balanced = |roll: f32| (height - crown) * roll.sin() / ((height - crown) * roll.cos() + crown);
    let slips = |roll: f32| [rear, front].map(|wheel| slip_angle(blueprint, wheel, balanced(roll), roll));
    let [now, soon] = [roll, roll + MOMENT * roll_rate].map(slips);
    // As it leans further the tyres slide outward faster, which the steering has to make up.
    let sliding = chassis.forward_speed() * (soon[0] + soon[1] - now[0] - now[1]) / (2.0 * MOMENT);
    let pull = gravity * balanced(roll) - length * tipping / roll.cos() + sliding;
    let per_angle = front.steer.max(0.1) / roll.cos();
    let felt = -chassis.angular_velocity.y * chassis.forward_speed();
    let pull = pull + (lag / WATCHFUL.max(step.dt)) * (pull - felt);
    let angle = (pull / per_steer).atan() + (now[1] - now[0]) / per_angle;

    // Past its peak the front tyre gives no more for more lock.
    let (forward, left) = chassis.level_axes();
    let foot =
        chassis.velocity_at(chassis.arm(front.hub_at(front.sag()) - Vec3::Y * front.radius)) - chassis.deck.linear;
    let rolling = -foot.dot(left).atan2(foot.dot(forward)) - blueprint.tyre(front).camber_thrust * roll.sin();
    let reach = 0.9 * front.friction.peak_slip[Axis::Lateral as usize].atan();
    let [least, most] = [-reach, reach].map(|slip| ((rolling + slip).clamp(-1.5, 1.5).tan() / per_angle).atan());
    angle.max(least).min(most)
}

/// The rearmost wheel and the foremost.
fn ends(blueprint: &Blueprint) -> [&WheelPlan; 2] {
    let pick = |further: fn(f32, f32) -> bool| {
        blueprint
            .wheels
            .iter()
            .fold(&blueprint.wheels[0], |best, wheel| if further(wheel.hub.z, best.hub.z) { wheel } else { best })
    };
    [pick(|a, b| a < b), pick(|a, b| a > b)]
}

/// The angle at which a tyre slides outward when it gives this friction at this lean, all to the right.
fn slip_angle(blueprint: &Blueprint, wheel: &WheelPlan, friction: f32, roll: f32) -> f32 {
    let tyre = blueprint.tyre(wheel);
    let at = |slip: f32| tyre.friction(Axis::Lateral, slip, wheel.static_load, 1.0);
    let mut low = 0.0;
    let mut high = wheel.friction.peak_slip[Axis::Lateral as usize].atan();
    for _ in 0..5 {
        let middle = f32::midpoint(low, high);
        *(if at(middle) < friction.abs() { &mut low } else { &mut high }) = middle;
    }
    let share = ((friction.abs() - at(low)) / (at(high) - at(low)).max(1e-6)).clamp(0.0, 1.0);
    low.lerp(high, share).copysign(friction) - tyre.small_slip(wheel.static_load).camber_thrust * roll.sin()
}

/// Its level is the lean that it is after, as a share of the most.
pub(super) fn lean(lean: &Lean, state: &mut ComponentState, step: &mut Step) {
    let chassis = &*step.chassis;
    let most = lean.max_lean_deg.to_radians();
    // The steering tells the turn at once, and the rate of turn then tells it truly.
    let promised = pull_per_steer(step.blueprint, chassis) * step.steering.tan();
    let felt = -chassis.angular_velocity.y * chassis.forward_speed();
    let trim = &mut state.memory[0];
    *trim += (felt - promised - *trim) * step.dt / (TRIM_TIME + step.dt);
    let wanted = if step.situation.landed { (promised + *trim).atan2(step.gravity()).clamp(-most, most) } else { 0.0 };
    let pushing = 1.0 - riding(lean, step);
    // While the rider steers for balance, the bars no longer tell what turn is meant.
    let wanted = if pushing < 1.0 { state.level * most } else { wanted };
    state.level = wanted / most;
    if pushing > 0.0 && chassis.up().y > 0.2 && (step.situation.power > 0.0 || step.controls.park) {
        let (row, goal) = &mut state.rows[0];
        let strength = pushing * lean.max_torque * step.dt;
        row.aim_about(chassis, chassis.level_axes().0);
        *goal = Goal {
            target: lean.response * (wanted - chassis.roll()),
            limits: (-strength, strength),
            ..Goal::default()
        };
    }
}
