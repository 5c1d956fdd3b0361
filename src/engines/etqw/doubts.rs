//! What the game loads without a word, and its author can hardly have meant.

use super::values::Block;
use crate::model::{Drivetrain, Path, Problem, Vehicle};

pub(super) fn of(root: Block, script: &std::path::Path, vehicle: &Vehicle) -> impl Iterator<Item = Problem> {
    twin(root, script).into_iter().chain(stall(root, vehicle))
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
