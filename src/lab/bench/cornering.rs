//! Manoeuvres that turn on open asphalt.

use glam::{Vec2, Vec3, vec2};

use super::{
    Outcome,
    rig::{Rig, Stop, crossing, mean, or_because, unable},
};
use crate::{
    geometry::Route,
    lab::{
        autopilot::Autopilot,
        driver::{Axes, Driver, Input},
    },
    model::{
        units::{KMH, STANDARD_GRAVITY},
        wheel_plan::WheelPlan,
    },
    sim::{Controls, Ground, Lever, RunningVehicle, ground::Paint},
};

/// A slide past this is a spin, in radians.
const SPINNING: f32 = 0.5;

/// The curvature to the right, in 1/m, of the turn in which these wheels would slip least. Each is its place from the
/// centre of mass and the tangent of its angle to the right.
///
/// On a turn of curvature κ with a slide of tan β, the wheel at (x, z) travels along (tan β + κz) / (1 + κx). So
/// tan δ = tan β + κ·(z − x·tan δ), which is a straight line whose slope is κ.
fn curvature(wheels: impl Iterator<Item = (Vec3, f32)>) -> f32 {
    slope(&wheels.map(|(at, tangent)| vec2(at.z - at.x * tangent, tangent)).collect::<Vec<_>>())
}

/// That [`curvature`] for the road wheels as the steering points them. What the linkage adds to that is understeer.
fn steered_curvature(vehicle: &RunningVehicle) -> f32 {
    let centre = vehicle.blueprint().mass().centre;
    curvature(
        vehicle
            .wheels()
            .iter()
            .map(|wheel| (wheel.hub - centre, wheel.spin_axis.z / wheel.spin_axis.x - wheel.passive_steer)),
    )
}

pub(super) fn step_steer(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    const SPEED: f32 = 50.0 / KMH;
    rig.require_steering()?;
    // A wheel that is placed by the top of its strut has its wheelbase measured there.
    let top = |wheel: &WheelPlan| {
        let law = rig.blueprint.vehicle().suspensions[wheel.suspension].spring.game_law();
        let of_law = law.map_or(0.0, |(_, law)| law.strut_length());
        wheel.hub_at(wheel.min_length.map_or(of_law, |min| min + wheel.rates.travel)).z
    };
    let along = || rig.blueprint.wheels.iter().map(top);
    let wheelbase = along().fold(f32::MIN, f32::max) - along().fold(f32::MAX, f32::min);
    let angle = (wheelbase * 4.0 / SPEED.powi(2)).atan();
    // The steering that bends the path as much as that angle would on the front axle alone.
    let wheels = &rig.blueprint.wheels;
    let front = rig.blueprint.axle_span().1;
    let bend = |angle_of: &dyn Fn(&WheelPlan) -> f32| {
        curvature(wheels.iter().map(|wheel| (wheel.hub.with_x(0.0), angle_of(wheel))))
    };
    let is_front = |wheel: &WheelPlan| wheel.hub.z > front - 0.1 * wheelbase;
    let share = (bend(&|wheel| wheel.steer) / bend(&|wheel| f32::from(is_front(wheel)))).abs();
    if angle > share * rig.blueprint.vehicle().steering.max_angle_deg.to_radians() {
        return unable(format!(
            "the turn needs {:.1}° of lock, which is more than it has",
            (angle / share).to_degrees()
        ));
    }
    let share = share.copysign(rig.blueprint.curvature_per_steer());
    rig.begin_settled()?;
    rig.launch(Vec3::ZERO, 0.0, SPEED);
    let hold = |rig: &mut Rig, angle: f32| {
        rig.hold_speed(SPEED);
        rig.step(Controls { steer_angle: Some(angle), test_pilot: true, ..Controls::COASTING })
    };
    (0..rig.steps(1.0)).try_for_each(|_| hold(rig, 0.0))?;
    rig.start_timing();
    let (mut yaw_rates, mut rolls) = (vec![(0.0, 0.0)], vec![0.0]);
    for _ in 0..rig.steps(6.0) {
        hold(rig, angle / share)?;
        yaw_rates.push((-rig.chassis().angular_velocity.y.to_degrees(), rig.time()));
        rolls.push(-rig.chassis().roll().to_degrees());
    }
    if rig.chassis().slide().abs() > SPINNING {
        return unable("it spun");
    }
    let steady = rig.steps(4.0) + 1;
    let yaw_rate = mean(yaw_rates[steady..].iter().map(|sample| sample.0));
    let shares: Vec<(f32, f32)> = yaw_rates.iter().map(|&(rate, time)| (rate / yaw_rate, time)).collect();
    Ok(vec![
        Ok(yaw_rate),
        Ok(mean(rolls[steady..].iter().copied())),
        or_because(crossing(&shares, 0.9), "it did not turn"),
    ])
}

/// One half second of steady turning.
#[derive(Clone, Copy)]
struct Turning {
    lateral_g: f32,
    /// Steering beyond what the path's curvature alone would need, in degrees.
    understeer: f32,
    roll: f32,
}

pub(super) fn skidpad(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    const RADIUS: f32 = 50.0;
    /// The lateral acceleration to start at, in m/s², and how fast it then rises, in m/s³.
    const START: f32 = 0.6;
    const RISE: f32 = 0.2;
    const LEAD_IN: f32 = 3.0;
    /// A path whose curvature is further than this share from the circle's is no steady turn.
    const WEAVING: f32 = 0.75;
    /// Any car needs up to this share more steering than the circle does, for its tyres' scrub and the rising speed.
    const ORDINARY_SCRUB: f32 = 0.05;
    rig.require_drive()?;
    rig.require_steering()?;
    let (centre, mut ground) = (vec2(RADIUS, 0.0), Ground::flat());
    ground.circle(centre, RADIUS, Paint::Yellow);
    let world = rig.settled_on(ground)?;
    rig.begin(world);
    rig.launch(Vec3::ZERO, 0.0, (START * RADIUS).sqrt());
    let mut autopilot = Autopilot::new(Route::circle(centre, RADIUS), [0.0].into(), rig.vehicle());
    let window = rig.steps(0.5).max(1);
    let mut held: Vec<Turning> = Vec::new();
    'circling: while rig.time() < 400.0 {
        let speed_at = |time: f32| ((START + RISE * (time - LEAD_IN).max(0.0)) * RADIUS).sqrt();
        let course = rig.chassis().velocity;
        let mut sums = Vec3::ZERO;
        for _ in 0..window {
            let speed = speed_at(rig.time());
            let controls = autopilot.drive(rig.vehicle(), speed, speed_at(rig.time() + 1.0) - speed, rig.dt());
            rig.try_step(controls)?;
            let chassis = rig.chassis();
            let off_line = autopilot.offset().abs() > 1.5 && rig.time() > LEAD_IN;
            if off_line || rig.has_tipped() || chassis.slide().abs() > SPINNING || chassis.speed() < 0.8 * speed {
                break 'circling;
            }
            sums += Vec3::new(chassis.speed(), -steered_curvature(rig.vehicle()), chassis.roll()) / window as f32;
        }
        let flat = |velocity: Vec3| vec2(velocity.z, velocity.x);
        let turn_rate = flat(course).angle_to(flat(rig.chassis().velocity)) / (window as f32 * rig.dt());
        if rig.time() > LEAD_IN {
            if (turn_rate / sums.x * RADIUS - 1.0).abs() > WEAVING {
                break;
            }
            let understeer = (sums.y - turn_rate / sums.x) * rig.blueprint.wheelbase();
            held.push(Turning {
                lateral_g: turn_rate * sums.x / STANDARD_GRAVITY,
                understeer: understeer.to_degrees(),
                roll: sums.z.to_degrees(),
            });
        }
    }
    // A second at a time, so that the last moment before a spin does not count as held.
    let Some(limit) = held.windows(2).map(|pair| pair[0].lateral_g.min(pair[1].lateral_g)).reduce(f32::max) else {
        return unable("it could not hold the circle");
    };
    let linear = 0.1f32.min(0.2 * limit)..=0.4f32.min(0.6 * limit);
    let rising = || {
        held.iter()
            .take_while(|turning| turning.lateral_g <= *linear.end())
            .filter(|turning| linear.contains(&turning.lateral_g))
    };
    let points =
        |of: fn(&Turning) -> f32| rising().map(|turning| vec2(turning.lateral_g, of(turning))).collect::<Vec<_>>();
    let too_little = "it held too little of the circle to take a gradient";
    let gradient = |value: f32| or_because((rising().count() >= 4).then_some(value), too_little);
    // A locked differential or a third axle needs extra steering even at a crawl, which a slope does not show.
    let extra = points(|turning| turning.understeer);
    let middle = extra.iter().sum::<Vec2>() / extra.len() as f32;
    let at_a_crawl = middle.y - slope(&extra) * middle.x;
    let ordinary = ORDINARY_SCRUB * (rig.blueprint.wheelbase() / RADIUS).to_degrees();
    let understeer = slope(&extra) + (at_a_crawl - ordinary).max(0.0) / middle.x;
    Ok(vec![Ok(limit), gradient(understeer), gradient(slope(&points(|turning| turning.roll)))])
}

/// Of the least squares line.
fn slope(points: &[Vec2]) -> f32 {
    let centre = points.iter().sum::<Vec2>() / points.len() as f32;
    let spread: Vec2 = points.iter().map(|point| (*point - centre) * (point.x - centre.x)).sum();
    spread.y / spread.x
}

pub(super) fn drift(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    const ENTRY: f32 = 60.0 / KMH;
    const STARTING: f32 = 2.0;
    const HOLDING: f32 = 5.0;
    /// A slide in degrees: what counts as one, and what counts as straight again.
    const SLIDING: std::ops::Range<f32> = 10.0..80.0;
    const STRAIGHT: f32 = 3.0;
    rig.require_drive()?;
    rig.require_steering()?;
    rig.begin_settled()?;
    rig.launch(Vec3::ZERO, 0.0, ENTRY);
    // A person leaves it to an assist up to the angle that it is set to, and a little beyond.
    let assists = &rig.blueprint.vehicle().assists;
    let deepest = (f32::from(assists.drift_hold > 0.0) * (assists.drift_angle_deg + 10.0)).max(40.0);
    let (mut driver, mut slide, mut started) = (Driver::default(), 0.0, false);
    let (mut held, mut kept, mut last_sliding) = (Vec::new(), 0.0, 0.0);
    while rig.time() < STARTING + HOLDING + 4.0 {
        let now = rig.chassis().slide().to_degrees();
        // A person steers by where the slide is heading, and not by where it is.
        let coming = now + 0.25 * (now - slide) / rig.dt();
        slide = now;
        let key = |pressed: bool| f32::from(u8::from(pressed));
        started |= coming > 20.0 || rig.time() > 1.2;
        let holding = rig.time() < STARTING + HOLDING;
        let keys = if holding {
            Axes {
                forward: key(coming < deepest + 5.0),
                steer: if coming < deepest { 1.0 } else { -1.0 },
                handbrake: key(!started),
                ..Axes::default()
            }
        } else {
            Axes { steer: key(coming < -10.0) - key(coming > 10.0), ..Axes::default() }
        };
        let controls = driver.controls(Input { keys, ..Input::default() }, rig.vehicle(), rig.dt());
        rig.step(Controls { lever: Lever::Drive, ..controls })?;
        if holding && rig.time() > STARTING {
            if !SLIDING.contains(&slide) {
                return unable(if slide.abs() < SLIDING.end { "it will not hold a slide" } else { "it spins" });
            }
            held.push(slide);
            kept = rig.chassis().speed() / ENTRY;
        } else if !holding && (slide.abs() > STRAIGHT || rig.chassis().speed() < 1.0) {
            last_sliding = rig.time() - STARTING - HOLDING;
        }
    }
    Ok(vec![
        Ok(mean(held.into_iter())),
        Ok(kept),
        or_because((last_sliding < 3.5).then_some(last_sliding), "it did not straighten"),
    ])
}
