//! Checks that involve more than one property. Each property's own range is in its declaration.

use super::{AntiRollBar, Mass, Path, Problem, Vehicle, jolt, problem::suggestion};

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
    let of_drivetrain = vehicle.drivetrain.ask(|law| law.check(&Path::of("drivetrain"), wheels));
    problems.extend(of_drivetrain.into_iter().flatten().filter(Problem::is_error));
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
