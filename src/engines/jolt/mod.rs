//! Cars for Jolt and PlayCanvas, in JSON with Jolt's own names.

mod car;
mod export;
mod fit;
mod from_vehicle;
mod json;
mod laws;
mod playcanvas;
pub mod settings;
mod shapes;
mod translate;

use std::sync::LazyLock;

use glam::Vec3;
use serde_json::Value;

use self::car::Car;
use super::entry::Entry;
use crate::{
    document::{
        Format, Handle, Patch, Reading, Remark, Text, derived,
        fit::{Dressing, Fit},
        format::{About, rounded, typed},
        nested::{self, JSON},
    },
    model::{
        Ailment, AntiRollBar, Blueprint, Contact, Drivetrain, Path, Problem, Step,
        law::DriveLaw,
        schema::{Described, Kind, Slot},
    },
};

static SCHEMA: LazyLock<Kind> = LazyLock::new(Car::kind);

pub(super) const ENTRY: Entry =
    Entry { formats: &[&Jolt], laws: || Box::new(laws::JoltLaws), destinations: export::DESTINATIONS };

struct Jolt;

impl Format for Jolt {
    fn about(&self) -> &'static About {
        &About {
            name: "jolt",
            endings: &["json"],
            has_foreign_keys: true,
            is_sparse: false,
            trust: "Jolt's own laws, which are checked against the real engine.",
            first_pages: &["wheels[0]"],
            recognises: |text| text.contains("\"wheels\""),
            binary: None,
            add_on: None,
            remedies: |ailment| match ailment {
                Ailment::BumpStops => &["spring.frequency spring.stiffness", "suspensionMaxLength"],
                Ailment::Bouncy => &["spring.damping"],
                Ailment::Rollover => &["centerOfMassOffset[1]", "position[1]", "position[0]"],
                Ailment::TopGear => &["differentialRatio", "shiftUpRPM"],
                Ailment::Hunting => &["shiftDownRPM", "shiftUpRPM"],
                Ailment::Wheelspin => &["maxTorque"],
                Ailment::RearLock | Ailment::Sinks | Ailment::Grounded => &[],
            },
        }
    }

    fn read(&self, texts: &[Text]) -> Result<Reading, Problem> {
        let text = &texts[0].text;
        nested::read(&JSON, &SCHEMA, text)
    }

    fn patch(&self, texts: &mut [Text], reading: &Reading, path: &Path, patch: Patch) -> Result<(), Problem> {
        nested::patch(&JSON, reading, &texts[0].text, path, patch).map(|text| texts[0].text = text.into())
    }

    fn parse_value(&self, typed: &str, slot: Slot, path: &Path) -> Result<Value, Problem> {
        nested::parse_value(&JSON, typed, slot, path)
    }

    fn build(&self, _: &[Text], reading: &Reading) -> Result<(Blueprint, Vec<Problem>), Vec<Problem>> {
        let car: Car = typed(&SCHEMA, &reading.values)?;
        let problems = check(&car);
        if problems.iter().any(Problem::is_error) {
            return Err(problems);
        }
        // All that is left to go wrong is the shape of the box.
        let at_chassis =
            |errors: Vec<Problem>| errors.into_iter().map(|error| error.at(Path::of("chassis"))).collect::<Vec<_>>();
        let blueprint = Blueprint::in_range(translate::vehicle(&car)).map_err(at_chassis)?;
        Ok((blueprint, problems))
    }

    fn remarks(&self, _: &Reading, blueprint: &Blueprint) -> Vec<(Path, Remark)> {
        let vehicle = blueprint.vehicle();
        let mut all = vec![
            (Path::of("chassis.centerOfMassOffset"), derived::weight(blueprint)),
            (Path::of("chassis.halfExtents"), derived::inertia(blueprint)),
            (Path::of("engine"), derived::power(blueprint)),
            (Path::of("engine"), Remark::Engine),
        ];
        for (index, wheel) in blueprint.wheels.iter().enumerate() {
            let path = Path::of("wheels").index(index);
            let lock = wheel.steer * vehicle.steering.max_angle_deg;
            all.extend([
                (path.clone(), Remark::Wheels(vec![index])),
                (path.key("spring.frequency"), derived::spring(wheel)),
                (path.key("spring.stiffness"), derived::spring(wheel)),
                (path.key("spring.damping"), derived::damper(wheel)),
                (path.key("suspensionMaxLength"), derived::travel(wheel)),
                (path.key("maxSteerAngle"), Remark::Derived(format!("{lock:.1}°"))),
            ]);
            let width_acts = wheel.contact == Contact::Cylinder || wheel.contact == Contact::Sphere && index == 0;
            let idle = [
                (!width_acts, "width", "with this cast it is only drawn"),
                (wheel.force_point.is_none(), "suspensionForcePoint", "the force point is not enabled"),
                (wheel.steer == 0.0, "steeringAxis", "this wheel does not steer"),
            ];
            all.extend(
                idle.into_iter().filter(|item| item.0).map(|(_, key, why)| (path.key(key), Remark::NoEffect(why))),
            );
        }
        if let Drivetrain::Jolt { transmission, differentials, .. } = &vehicle.drivetrain {
            for (key, ratios) in
                [("gearRatios", &transmission.gear_ratios), ("reverseGearRatios", &transmission.reverse_gear_ratios)]
            {
                let path = Path::of("transmission").key(key);
                all.extend(
                    ratios
                        .iter()
                        .enumerate()
                        .filter_map(|(gear, &ratio)| Some((path.index(gear), derived::gear(blueprint, ratio)?))),
                );
            }
            if differentials.len() < 2 {
                all.push((
                    Path::of("differentialLimitedSlipRatio"),
                    Remark::NoEffect("there are fewer than two differentials"),
                ));
            }
        }
        for (index, bar) in vehicle.anti_roll_bars.iter().enumerate() {
            if let &AntiRollBar::Jolt { left_wheel, stiffness, .. } = bar {
                let real = derived::offset_bar(blueprint, &blueprint.wheels[left_wheel as usize], stiffness);
                all.push((Path::of("antiRollBars").index(index).key("stiffness"), real));
            }
        }
        all
    }

    fn handles(&self, reading: &Reading, blueprint: &Blueprint) -> Vec<Handle> {
        shapes::handles(&reading.values, blueprint)
    }

    fn dress(&self, values: &Value, blueprint: &Blueprint, fit: &Fit, how: Dressing) -> Result<Value, Problem> {
        let car = serde::Deserialize::deserialize(values).map_err(|cause| Problem::error(cause.to_string()))?;
        match how {
            Dressing::Shape => shapes::dressed(car, blueprint, fit),
            Dressing::LooksOnly => Ok(shapes::in_looks_of(car, blueprint, fit)),
        }
    }

    fn equivalents(&self, blueprint: &Blueprint, path: &Path) -> Vec<(&'static str, Value)> {
        let [_, Step::Index(index), _] = path.steps() else { return Vec::new() };
        let Some(wheel) = blueprint.wheels.get(*index) else { return Vec::new() };
        let (frequency, ratio) = wheel.as_frequency();
        let other_mode = match blueprint.vehicle().suspensions[wheel.suspension].spring {
            crate::model::Spring::JoltFrequency { .. } => {
                [("stiffness", wheel.rates.spring), ("damping", wheel.rates.bump)]
            }
            _ => [("frequency", frequency), ("damping", ratio)],
        };
        other_mode.map(|(key, value)| (key, rounded(value))).into()
    }
}

fn check(car: &Car) -> Vec<Problem> {
    let Car { engine, transmission, differentials, .. } = car;
    let mut problems = settings::Drive { engine, transmission, differentials }.check(&Path::ROOT, car.wheels.len());
    let parallel = |up: Vec3, forward: Vec3, path: Path| {
        let error = Problem::error("forward and up point along one line, so they give no sideways axis").at(path);
        (up.normalize().cross(forward.normalize()).length() < 1e-3).then_some(error)
    };
    problems.extend(parallel(car.up, car.forward, Path::of("forward")));
    for (index, wheel) in car.wheels.iter().enumerate() {
        let path = Path::of("wheels").index(index);
        problems.extend(parallel(wheel.up, wheel.forward, path.key("wheelForward")));
        if wheel.min_length > wheel.max_length {
            let message = format!("{} is longer than suspensionMaxLength, {}", wheel.min_length, wheel.max_length);
            problems.push(Problem::error(message).at(path.key("suspensionMinLength")));
        }
    }
    for (index, bar) in car.anti_roll_bars.iter().enumerate() {
        for (key, wheel) in [("leftWheel", bar.left_wheel), ("rightWheel", bar.right_wheel)] {
            let missing = settings::missing_wheel(wheel as usize, car.wheels.len());
            problems.extend(missing.map(|problem| problem.at(Path::of("antiRollBars").index(index).key(key))));
        }
    }
    problems
}
