//! Checks that involve more than one property. Each property's own range is in its declaration.

use std::collections::{HashMap, HashSet};

use super::{
    AntiRollBar, Blueprint, Component, Drivetrain, Engine, Mass, Path, Problem, Vehicle,
    blueprint::SCHEMA,
    doubts::{Gears, gear_order},
    jolt,
    problem::suggestion,
    schema::{Kind, Role, Slot, names_in, to_value},
    units::RPM,
};

/// What keeps a vehicle from being simulated.
pub(super) fn errors(vehicle: &Vehicle) -> Vec<Problem> {
    let mut problems = names(vehicle);
    let wheels = vehicle.axles.iter().filter(|axle| !axle.visual_only).map(|axle| axle.sides().count()).sum();
    let mass: f32 = vehicle.body.parts.iter().map(|part| part.mass).sum();
    if mass < 0.1 {
        let message = format!("the parts weigh {mass} kg together, and a vehicle needs at least 0.1 kg");
        problems.push(Problem::error(message).at(Path::of("body.parts").index(0).key("mass")));
    }
    for (index, bar) in vehicle.anti_roll_bars.iter().enumerate() {
        if let &AntiRollBar::Jolt { left_wheel, right_wheel, .. } = bar {
            for (key, wheel) in [("left_wheel", left_wheel), ("right_wheel", right_wheel)] {
                let path = Path::of("anti_roll_bars").index(index).key(key);
                problems.extend(jolt::missing_wheel(wheel as usize, wheels).map(|problem| problem.at(path)));
            }
        }
    }
    for (index, tyre) in vehicle.tyres.iter().enumerate() {
        let deflection = mass * vehicle.gravity / wheels.max(1) as f32 / tyre.vertical_rate;
        if tyre.vertical_rate > 0.0 && deflection > 10.0 * tyre.radius {
            let message = "the tyre is too soft to carry the vehicle at all: raise its rate, or use 0 for a rigid tyre";
            problems.push(Problem::error(message).at(Path::of("tyres").index(index).key("vertical_rate")));
        }
    }
    problems.extend(drivetrain(vehicle, wheels).into_iter().filter(Problem::is_error));
    problems
}

pub(super) fn mass_errors(mass: &Mass) -> Vec<Problem> {
    if mass.can_turn() {
        return Vec::new();
    }
    let message = "the body has almost no inertia about one axis: give its mass some size, or give the inertia";
    vec![Problem::error(message).at(Path::of("body.inertia"))]
}

/// Names must be unique within their list, and every name that is used must exist.
fn names(vehicle: &Vehicle) -> Vec<Problem> {
    let axles: Vec<&str> = vehicle.axles.iter().map(|item| item.name.as_str()).collect();
    let suspensions: Vec<&str> = vehicle.suspensions.iter().map(|item| item.name.as_str()).collect();
    let tyres: Vec<&str> = vehicle.tyres.iter().map(|item| item.name.as_str()).collect();
    let mut problems = Vec::new();
    for (list, names) in [("axles", &axles), ("suspensions", &suspensions), ("tyres", &tyres)] {
        for (index, name) in names.iter().enumerate().filter(|(index, name)| names[..*index].contains(name)) {
            let message = format!("two {list} are named `{name}`: give each its own name");
            problems.push(Problem::error(message).at(Path::of(list).index(index).key("name")));
        }
    }
    let mut require = |name: &str, among: &[&str], user: Path, what: &str| {
        if !among.contains(&name) {
            let message = format!("there is no {what} named `{name}`.{}", suggestion(name, among.iter().copied()));
            problems.push(Problem::error(message).at(user.key(what)));
        }
    };
    for (index, axle) in vehicle.axles.iter().enumerate() {
        require(&axle.suspension, &suspensions, Path::of("axles").index(index), "suspension");
        require(&axle.tyre, &tyres, Path::of("axles").index(index), "tyre");
    }
    for (index, bar) in vehicle.anti_roll_bars.iter().enumerate() {
        if let AntiRollBar::Torsion { axle, .. } = bar {
            require(axle, &axles, Path::of("anti_roll_bars").index(index), "axle");
        }
    }
    problems
}

fn drivetrain(vehicle: &Vehicle, wheels: usize) -> Vec<Problem> {
    let path = Path::of("drivetrain");
    let mut problems = Vec::new();
    match &vehicle.drivetrain {
        Drivetrain::Geared { engine, gearbox, .. } => {
            if let Engine::Combustion { idle_rpm, redline_rpm, .. } = engine
                && idle_rpm >= redline_rpm
            {
                let message = format!("{idle_rpm} rpm is not below the redline, {redline_rpm} rpm");
                problems.push(Problem::error(message).at(path.key("engine.idle_rpm")));
            }
            if gearbox.ratios.len() > 1 && gearbox.shift_up_rpm > engine.redline() * RPM + 0.5 {
                let message = "this is above the redline, so it changes up at the redline instead";
                problems.push(Problem::warning(message).at(path.key("gearbox.shift_up_rpm")));
            }
            let order = gear_order(&gearbox.ratios, Gears::Falling);
            problems.extend(order.map(|doubt| Problem::warning(doubt).at(path.key("gearbox.ratios"))));
            if wheels > 0 && vehicle.axles.iter().all(|axle| axle.drive == 0.0 || axle.visual_only) {
                let message = "no wheel is driven, so the vehicle will not move: set `drive` above 0 on an axle";
                problems
                    .push(Problem::warning(message).at(Path::of("axles").index(vehicle.axles.len() - 1).key("drive")));
            }
        }
        Drivetrain::Jolt { engine, transmission, differentials, .. } => {
            problems = jolt::check(&path, engine, transmission, differentials, wheels);
        }
        laws => {
            let order = gear_order(&laws.forward_ratios(), Gears::Falling);
            problems.extend(order.map(|doubt| Problem::warning(doubt).at(path)));
        }
    }
    problems
}

impl Blueprint {
    /// What can be simulated, but is probably not meant. Paths are those of the native format.
    pub fn warnings(&self) -> Vec<Problem> {
        let mut problems = drivetrain(self.vehicle(), self.wheels.len());
        if self.wheels.is_empty() && !self.vehicle().components.iter().any(Component::acts) {
            problems.push(Problem::warning("there are no wheels, so the vehicle will not move").at(Path::of("axles")));
        }
        problems.extend(loose_ends(self.vehicle()));
        problems
    }
}

/// Names that nothing has, and custom types that nothing has registered. What uses them does nothing.
fn loose_ends(vehicle: &Vehicle) -> Vec<Problem> {
    /// Each suggestion compares with every name.
    const MOST_HINTS: usize = 50;
    let (root, mut problems, mut names) = (to_value(vehicle), Vec::new(), HashMap::<_, HashSet<_>>::new());
    Slot::root(&SCHEMA).walk(&root, &Path::ROOT, &mut |path, slot, value| match (slot.kind, slot.meta.role) {
        (Kind::Text, Role::NameIn(lists)) => {
            let name = value.as_str().unwrap_or_default();
            if !names.entry(lists).or_insert_with(|| names_in(lists, &root).collect()).contains(name) {
                let hint = (problems.len() < MOST_HINTS).then(|| suggestion(name, names_in(lists, &root)));
                let message = format!("nothing is named `{name}`, so this has no effect.{}", hint.unwrap_or_default());
                problems.push(Problem::warning(message).at(path.clone()));
            }
        }
        (Kind::Choice { variants, .. }, _)
            if let Some(name) = value["type"].as_str()
                && variants.iter().filter_map(|variant| variant.family).all(|family| family.find(name).is_none()) =>
        {
            let message = format!("this program has not registered `{name}`, so it is kept and has no effect");
            problems.push(Problem::warning(message).at(path.key("type")));
        }
        _ => {}
    });
    problems
}
