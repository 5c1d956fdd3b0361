//! What the game loads without a word, and its author can hardly have meant.

use super::{
    components,
    keys::{self, Controller},
    values::Block,
};
use crate::model::{Drivetrain, Path, Problem, Vehicle, problem::suggestion};

pub(super) fn of(root: Block, script: &std::path::Path, vehicle: &Vehicle) -> impl Iterator<Item = Problem> {
    [undriven(root), twin(root, script), stall(root, vehicle)].into_iter().flatten()
}

/// Those that belong to one key.
pub(super) fn of_keys(root: Block) -> Vec<Problem> {
    let mut all = Vec::new();
    let mut doubt = |path: Path, message: String| all.push(Problem::warning(message).at(path));
    for (kind, key, words) in
        [("part", "type", &["box", "frustum", "cylinder"][..]), ("rotor", "rotortype", &["main", "tail"])]
    {
        for (index, block) in root.all(kind).enumerate().filter(|(_, block)| block.text("cm_model").is_empty()) {
            if !words.iter().any(|word| word.eq_ignore_ascii_case(block.text(key))) {
                let message = format!("the game stops with an error unless this is one of {}", words.join(", "));
                doubt(Path::of(kind).index(index).key(key), message);
            }
        }
    }
    for (index, thruster) in root.all("thruster").enumerate() {
        if components::thruster_side(root, thruster).is_none() {
            let message = "controllers work only a pair named `left_thruster` and `right_thruster`, so this stays off";
            doubt(Path::of("thruster").index(index).key("name"), message.to_owned());
        }
    }
    for (rank, (index, rotor)) in root.all("rotor").enumerate().filter(|(_, rotor)| !rotor.is_tail()).enumerate() {
        let path = Path::of("rotor").index(index);
        if rotor.number("lift") == 0.0 {
            let message = "the game divides by this, so a main rotor lifts nothing at 0. Here it lifts as it does at 1";
            doubt(path.key("lift"), message.to_owned());
        } else if rank > 0 {
            let message = "in the game each main rotor lifts the whole weight. Here they share it";
            doubt(path.key("rotortype"), message.to_owned());
        }
    }
    if root.controller().has_gears() && root.entity().number("steering_angle") == 0.0 {
        doubt(Path::of("entityDef.steering_angle"), "at 0 the vehicle cannot steer".to_owned());
    }
    all
}

/// Other code than its components moves it.
fn undriven(root: Block) -> Option<Problem> {
    let class = root.entity().text("spawnclass");
    let control = root.entity().text("vehicle_control");
    let why = match Controller::named(control) {
        _ if root.controller() != Controller::None => return None,
        _ if keys::moves_itself(class) => format!("the game moves it with its own code, `{class}`"),
        _ if root.is_massless() => "it has no part or mass component".to_owned(),
        None => {
            let hint = suggestion(control, Controller::NAMES.map(|known| known.0));
            return Some(Problem::warning(format!(
                "this vehicle cannot be driven: the stock game has no `vehicle_control` named `{control:.60}`.{hint}"
            )));
        }
        Some(_) => format!("its `vehicle_control` is `{control}`, which Skidpad does not simulate"),
    };
    Some(Problem::warning(format!("this vehicle cannot be driven: {why}. Its keys can still be edited")))
}

/// A script that was copied by hand still declares its original's name.
fn twin(root: Block, script: &std::path::Path) -> Option<Problem> {
    let name = root.text("name");
    let original = script.with_file_name(format!("{name}.vscript"));
    let is_copy = !script.file_stem()?.eq_ignore_ascii_case(name) && script.extension()? == "vscript";
    (is_copy && !script.is_symlink() && original.is_file()).then(|| {
        Problem::warning(format!(
            "{name}.vscript lies beside it, and the game knows one `{name}` only. The two also share an entityDef. \
             Save the original under a new name to make a vehicle of its own"
        ))
    })
}

fn stall(root: Block, vehicle: &Vehicle) -> Option<Problem> {
    let Drivetrain::Etqw { law } = &vehicle.drivetrain else { return None };
    let gears = root.entity().text("table_gearspeeds");
    let table = root.all("table").position(|table| table.text("declaration").eq_ignore_ascii_case(gears))?;
    Some(Problem::warning(law.stall()?).at(Path::of("table").index(table).key("values")))
}
