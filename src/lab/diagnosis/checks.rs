//! Each ailment's signs, worked out from the definition alone, so that they can follow a slider.

use crate::model::{
    Ailment, Blueprint,
    abilities::Element,
    blueprint::BarPlan,
    component::of_kind,
    law::Axis,
    units::{KMH, RPM, WATER_DENSITY},
    wheel_plan::{WheelPlan, at_front},
};

/// One place where an ailment could show: a wheel, a gear or the whole vehicle.
pub(super) struct Sign {
    /// From 1 up, it is there.
    pub severity: f32,
    pub words: String,
}

/// A damping ratio below this goes on bouncing for more than three cycles.
const LEAST_DAMPING: f32 = 0.15;

/// Each with the severity that a fix aims for, which leaves a margin.
pub(super) const AILMENTS: [(Ailment, f32); 9] = [
    (Ailment::BumpStops, 0.65),
    (Ailment::Bouncy, 0.5),
    (Ailment::Rollover, 0.85),
    (Ailment::RearLock, 0.9),
    (Ailment::TopGear, 0.85),
    (Ailment::Hunting, 0.85),
    // A tyre that first gear has set spinning grips less than at its peak.
    (Ailment::Wheelspin, 0.6),
    (Ailment::Sinks, 0.6),
    (Ailment::Grounded, 0.75),
];

pub(super) fn signs(ailment: Ailment, blueprint: &Blueprint) -> Vec<Sign> {
    let sprung = || blueprint.wheels.iter().filter(|wheel| wheel.rates.travel > 0.0 && wheel.static_load > 0.0);
    match ailment {
        Ailment::Sinks => sinks(blueprint).into_iter().collect(),
        Ailment::Grounded => grounded(blueprint).into_iter().collect(),
        Ailment::BumpStops => sprung().map(|wheel| bump_stops(blueprint, wheel)).collect(),
        Ailment::Bouncy => sprung().map(|wheel| bouncy(blueprint, wheel)).collect(),
        _ if !blueprint.can.drives_on_wheels() || blueprint.weight() == 0.0 => Vec::new(),
        Ailment::Rollover => rollover(blueprint).into_iter().collect(),
        Ailment::RearLock => rear_lock(blueprint).into_iter().collect(),
        Ailment::TopGear => top_gear(blueprint),
        Ailment::Hunting => hunting(blueprint),
        Ailment::Wheelspin => wheelspin(blueprint).into_iter().collect(),
    }
}

fn bump_stops(blueprint: &Blueprint, wheel: &WheelPlan) -> Sign {
    let law = blueprint.vehicle().suspensions[wheel.suspension].spring.game_law();
    let has_stop = law.is_none_or(|(_, law)| law.has_stop());
    let plight = if has_stop { "it rests on its bump stops" } else { "it runs out of travel" };
    let (needed, travel) = (wheel.rates.sag_needed(wheel.sprung_load) * 1e3, wheel.rates.travel * 1e3);
    let words = format!(
        "{plight}: the {} spring needs {needed:.0} mm of travel to carry its load, and has {travel:.0} mm",
        wheel.name
    );
    Sign { severity: needed / travel, words }
}

fn bouncy(blueprint: &Blueprint, wheel: &WheelPlan) -> Sign {
    let rates = &wheel.rates;
    let from_the_step = wheel.min_length.map_or(0.0, |_| rates.spring / blueprint.vehicle().step_rate);
    let ratio =
        (rates.bump.midpoint(rates.rebound) + from_the_step) / (2.0 * (rates.spring * wheel.corner_mass).sqrt());
    let words = format!(
        "it has too little damping, and goes on bouncing: the {} corner has {ratio:.2} of critical, and a road car has 0.3",
        wheel.name
    );
    Sign { severity: LEAST_DAMPING / ratio.max(1e-3), words }
}

/// Force over load at the tyre's peak, on asphalt.
fn grip(blueprint: &Blueprint, wheel: &WheelPlan, axis: Axis, load: f32) -> f32 {
    let tyre = blueprint.tyre(wheel);
    tyre.friction_from(axis, wheel.friction.peak[axis as usize], load, tyre.surfaces.asphalt)
}

/// The mean of something over the wheels, by the weight that each carries.
fn by_weight(blueprint: &Blueprint, of: impl Fn(&WheelPlan) -> f32) -> f32 {
    blueprint.wheels.iter().map(|wheel| wheel.static_load * of(wheel)).sum::<f32>() / blueprint.weight()
}

/// How far the centre of mass is above where the tyres push.
fn lever(blueprint: &Blueprint) -> f32 {
    let ground = -blueprint.resting_height();
    blueprint.mass().centre.y - by_weight(blueprint, |wheel| wheel.force_point.map_or(ground, |point| point.y))
}

fn rollover(blueprint: &Blueprint) -> Option<Sign> {
    let vehicle = blueprint.vehicle();
    let held = vehicle.drivetrain.ask(|law| law.pushes_at_the_ground()) == Some(false)
        || blueprint.can.leans
        || vehicle.body.max_tilt_deg < 70.0
        || of_kind!(vehicle, AntiRoll).next().is_some();
    let (half_track, height) = (by_weight(blueprint, |wheel| wheel.hub.x.abs()), lever(blueprint));
    let springs = blueprint.wheels.iter().map(|wheel| wheel.rates.spring * wheel.hub.x.powi(2));
    let bars = blueprint.bars.iter().map(|bar| match *bar {
        BarPlan::Torsion { wheels, rate } => rate * (2.0 * blueprint.wheels[wheels[0]].hub.x).powi(2),
        BarPlan::Offset { .. } => 0.0,
    });
    // Rolling moves the centre of mass outward, as far as the travel lets it.
    let moment = blueprint.weight() * height;
    let most = by_weight(blueprint, |wheel| wheel.rates.travel) / (2.0 * half_track);
    let roll = (moment / (springs.chain(bars).sum::<f32>() - moment).max(1.0)).min(most);
    let tips = half_track / (height * (1.0 + roll));
    let slides = by_weight(blueprint, |wheel| grip(blueprint, wheel, Axis::Lateral, 2.0 * wheel.static_load));
    let words = format!(
        "it rolls over before it slides: it tips at {tips:.2} times its weight sideways, and its tyres hold {slides:.2}"
    );
    (!held && blueprint.steers_wheels() && half_track > 0.05 && height > 0.0)
        .then(|| Sign { severity: slides / tips, words })
}

/// A wheel's load while the vehicle gains speed at this share of its gravity.
fn load_under(blueprint: &Blueprint, wheel: &WheelPlan, acceleration: f32) -> f32 {
    let middle = blueprint.wheels.iter().map(|wheel| wheel.hub.z).sum::<f32>() / blueprint.wheels.len() as f32;
    let spread: f32 = blueprint.wheels.iter().map(|wheel| (wheel.hub.z - middle).powi(2)).sum();
    let shift = acceleration * blueprint.weight() * lever(blueprint) * (wheel.hub.z - middle) / spread.max(0.01);
    (wheel.static_load - shift).max(0.02 * wheel.static_load).max(1e-3)
}

/// The most that a wheel can push along the road with, at that acceleration.
fn traction(blueprint: &Blueprint, wheel: &WheelPlan, acceleration: f32) -> f32 {
    let load = load_under(blueprint, wheel, acceleration);
    load * grip(blueprint, wheel, Axis::Longitudinal, load)
}

fn rear_lock(blueprint: &Blueprint) -> Option<Sign> {
    let (wheels, front) =
        (&blueprint.wheels, at_front(&blueprint.wheels.iter().map(|wheel| wheel.hub.z).collect::<Vec<_>>()));
    // Under the other laws a locked wheel keeps its grip sideways, so the order does no harm.
    let lets_go = wheels.iter().all(|wheel| blueprint.tyre(wheel).grip.combines_slips());
    if !lets_go || blueprint.vehicle().brakes.abs || blueprint.can.tracked {
        return None;
    }
    let full = wheels.iter().map(|wheel| wheel.brake_torque / wheel.radius).sum::<f32>() / blueprint.weight();
    let locks_at = |at_front: bool| {
        let end = || wheels.iter().zip(&front).filter(move |pair| *pair.1 == at_front).map(|pair| pair.0);
        let locked = |slowing: &f32| {
            end().any(|wheel| wheel.brake_torque / wheel.radius * slowing / full > traction(blueprint, wheel, -slowing))
        };
        (1..=1000).map(|step| step as f32 / 200.0).find(locked)
    };
    let (rear, front) = (locks_at(false)?, locks_at(true).unwrap_or(full).min(full));
    let words = format!(
        "its rear brakes lock first, which spins it: they lock when slowing at {rear:.2} times gravity, and the front holds to {front:.2}"
    );
    Some(Sign { severity: front / rear - 0.02, words })
}

/// The road speed, and the push at full throttle, in a gear of this ratio at an engine speed.
fn in_gear(blueprint: &Blueprint, ratio: f32, engine_speed: f32) -> (f32, f32) {
    let (drivetrain, gearing) = (&blueprint.vehicle().drivetrain, ratio * blueprint.gearing());
    (engine_speed / gearing, drivetrain.torque(engine_speed) * drivetrain.efficiency() * gearing)
}

fn top_gear(blueprint: &Blueprint) -> Vec<Sign> {
    let drivetrain = &blueprint.vehicle().drivetrain;
    let Some((_, up)) = drivetrain.ask(|law| law.shift_points()).flatten().filter(|_| blueprint.gearing() > 0.0) else {
        return Vec::new();
    };
    let sign = |(pair, gear): (&[f32], usize)| {
        let (speed, push) = in_gear(blueprint, pair[0], up);
        let against = blueprint.resistance(speed);
        let words = format!(
            "it cannot reach top gear: it leaves gear {gear} at {:.0} km/h, where it pushes with {push:.0} N against {against:.0} N",
            speed * KMH
        );
        Sign { severity: against / push.max(1e-3), words }
    };
    drivetrain.forward_ratios().windows(2).zip(1..).map(sign).collect()
}

fn hunting(blueprint: &Blueprint) -> Vec<Sign> {
    let drivetrain = &blueprint.vehicle().drivetrain;
    let Some((down, up)) = drivetrain.ask(|law| law.shift_points()).flatten() else { return Vec::new() };
    let sign = |(pair, gear): (&[f32], usize)| {
        let after = up * pair[1] / pair[0];
        let words = format!(
            "its shift points hunt: changing up from gear {gear} drops the engine to {:.0} rpm, and it changes down below {:.0}",
            after * RPM,
            down * RPM
        );
        Sign { severity: down / after, words }
    };
    drivetrain.forward_ratios().windows(2).zip(1..).map(sign).collect()
}

/// In radians: what first gear can push it up, from a crawl, on tyres that hold up to 45°.
pub(super) fn steepest_climb(blueprint: &Blueprint) -> f32 {
    let drivetrain = &blueprint.vehicle().drivetrain;
    let Some((&first, (idle, top))) = drivetrain.forward_ratios().first().zip(drivetrain.speed_range()) else {
        return 0.0;
    };
    let push = in_gear(blueprint, first, idle + 0.2 * (top - idle)).1;
    (push / blueprint.weight().max(1e-3)).clamp(0.0, std::f32::consts::FRAC_1_SQRT_2).asin()
}

fn wheelspin(blueprint: &Blueprint) -> Option<Sign> {
    let drivetrain = &blueprint.vehicle().drivetrain;
    let &[first, second, ..] = &drivetrain.forward_ratios()[..] else { return None };
    let (_, top) = drivetrain.ask(|law| law.shift_points()).flatten().or(drivetrain.speed_range())?;
    let push =
        [second / first, 1.0].map(|share| in_gear(blueprint, second, top * share).1).into_iter().reduce(f32::min)?;
    // A track gives the grip of every wheel that it runs over to the one that drives it.
    let driven = || blueprint.wheels.iter().filter(|wheel| wheel.drive > 0.0 || blueprint.can.tracked);
    let holds =
        (0..8).fold(0.0, |holds, _| driven().map(|wheel| traction(blueprint, wheel, holds / blueprint.weight())).sum());
    let words = format!(
        "it spins its wheels through second gear: the engine pushes with at least {push:.0} N, and the driven tyres hold {holds:.0} N"
    );
    (drivetrain.ask(|law| law.can_spin_wheels()).unwrap_or(false) && holds > 0.0)
        .then(|| Sign { severity: push / holds, words })
}

fn sinks(blueprint: &Blueprint) -> Option<Sign> {
    let (mass, most) = (blueprint.mass().total, blueprint.displacement() * WATER_DENSITY);
    let words = format!("it cannot float: it weighs {mass:.0} kg, and displaces at most {most:.0} kg of water");
    let is_meant_to = blueprint.can.swims && !blueprint.can.pushed || blueprint.can.element() == Element::Water;
    (is_meant_to && most > 0.0).then(|| Sign { severity: mass / most, words })
}

fn grounded(blueprint: &Blueprint) -> Option<Sign> {
    let (rotors, weight) = (of_kind!(blueprint.vehicle(), MainRotor).collect::<Vec<_>>(), blueprint.weight());
    let lift: f32 =
        rotors.iter().map(|rotor| rotor.lift(weight / rotors.len() as f32, rotor.collective(1.0), 0.0)).sum();
    let words =
        format!("it cannot lift its weight: it weighs {:.1} kN, and lifts at most {:.1} kN", weight / 1e3, lift / 1e3);
    (!rotors.is_empty() && weight > 0.0).then(|| Sign { severity: weight / lift.max(1e-3), words })
}
