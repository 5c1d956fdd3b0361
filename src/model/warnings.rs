//! What can be simulated, but is probably not meant.

use std::collections::{HashMap, HashSet};

use super::{
    Blueprint, Component, Drivetrain, Path, Problem, Vehicle,
    problem::suggestion,
    schema::{Kind, Role, Slot, names_in, scope, to_value},
    vehicle::SCHEMA,
};

impl Blueprint {
    /// What can be simulated, but is probably not meant. Paths are those of the native format.
    pub fn warnings(&self) -> Vec<Problem> {
        let Vehicle { drivetrain, axles, .. } = self.vehicle();
        let mut problems =
            drivetrain.ask(|law| law.check(&Path::of("drivetrain"), self.wheels.len())).unwrap_or_default();
        if matches!(drivetrain, Drivetrain::Geared { .. }) && !self.wheels.is_empty() && self.gearing() == 0.0 {
            let message = "no wheel is driven, so the vehicle will not move: set `drive` above 0 on an axle";
            problems.push(Problem::warning(message).at(Path::of("axles").index(axles.len() - 1).key("drive")));
        }
        if self.wheels.is_empty() && !self.vehicle().components.iter().any(Component::acts) {
            problems.push(Problem::warning("there are no wheels, so the vehicle will not move").at(Path::of("axles")));
        }
        for (path, _) in self.train().skip(1).filter(|(_, trailer)| trailer.tongue_load() < 0.0) {
            let message = "its mass lies behind its axle, so it lifts the hitch and will sway: move the mass forward";
            problems.push(Problem::warning(message).at(path.key("body")));
        }
        problems.extend(self.mismatches());
        problems.extend(loose_ends(self.vehicle()));
        problems
    }

    /// A warning for each tyre that is to be driven, by a drivetrain whose torque cannot reach it.
    fn mismatches(&self) -> impl Iterator<Item = Problem> {
        let Vehicle { tyres, drivetrain, .. } = self.vehicle();
        tyres.iter().enumerate().filter_map(|(index, tyre)| {
            let is_driven = self.wheels.iter().any(|wheel| wheel.tyre == index && wheel.drive > 0.0);
            let drive = drivetrain.engine().filter(|_| is_driven && !tyre.grip.can_be_driven_by(drivetrain))?.label();
            let own = tyre.grip.engine().label();
            let message = format!(
                "{drive}'s drivetrain cannot drive {own}'s tyre, so these wheels get no drive: give both one engine's law"
            );
            Some(Problem::warning(message).at(Path::of("tyres").index(index).key("grip")))
        })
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
            if !names
                .entry((lists, scope(lists, &root, path)))
                .or_insert_with(|| names_in(lists, &root, path).collect())
                .contains(name)
            {
                let hint = (problems.len() < MOST_HINTS).then(|| suggestion(name, names_in(lists, &root, path)));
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
