//! A whole mod: its table, changes to many vehicles, its base game and variants.

use std::fs;

use egui::{Key, Modifiers};

use super::User;

impl User {
    /// In the Fleet workspace, with three presets and a broken file in its folder.
    fn with_a_fleet() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for name in ["sedan", "van", "kart"] {
            crate::open(name).unwrap().save_as(&folder.path().join(name).with_extension("ron")).unwrap();
        }
        fs::write(folder.path().join("broken.ron"), "(version: 1, axles: [").unwrap();
        let path = folder.path().to_owned();
        let mut user = Self::opens(folder, vec![path]);
        user.waits_for_the_fleet();
        user
    }

    fn waits_for_the_fleet(&mut self) {
        self.waits(0.15);
        self.waits_until(|user| !user.state().fleet.is_busy() && user.state().fleet.unmeasured() == 0);
        self.waits(0.1);
    }

    fn cell(&self, name: &str) -> f64 {
        self.reads(&format!("{name}: ")).unwrap().rsplit(' ').next().unwrap().parse().unwrap()
    }

    fn shows_column(&mut self, search: &str, name: &str) {
        self.clicks("Choose columns");
        self.harness.event(egui::Event::Text(search.to_owned()));
        self.waits(0.15);
        self.clicks(name);
        self.presses(Modifiers::NONE, Key::Escape);
        self.waits_for_the_fleet();
    }

    fn saved(&self, file: &str, path: &str) -> f64 {
        let document = crate::open(self.file(file)).unwrap();
        document.properties(&path.parse().unwrap()).unwrap()[0].value.as_f64().unwrap()
    }
}

#[test]
fn the_fleet_is_sorted_filtered_plotted_and_exported_with_a_bad_file_as_a_row() {
    let mut user = User::with_a_fleet();
    assert!(user.sees("broken.ron:1") && user.sees("Top speed curve: "));
    let order = |user: &User| {
        let mut names = ["sedan.ron", "van.ron", "kart.ron", "broken.ron"];
        names.sort_by_key(|name| user.finds(name).rect().top() as i32);
        names
    };
    user.clicks("Sort by Mass");
    assert_eq!(order(&user), ["kart.ron", "sedan.ron", "van.ron", "broken.ron"]);
    user.clicks("Sort by Mass");
    assert_eq!(order(&user), ["van.ron", "sedan.ron", "kart.ron", "broken.ron"]);
    user.types("Filter the fleet", "native mass>500");
    assert!(user.sees("2 of 4 vehicles") && !user.sees("Mass of kart.ron"));
    user.clicks("CSV…");
    user.types_path(&user.file("fleet.csv"));
    let table = fs::read_to_string(user.file("fleet.csv")).unwrap();
    assert_eq!(table.lines().skip(1).map(|line| &line[..3]).collect::<Vec<_>>(), ["van", "sed"]);
    assert!(table.contains("mass_kg,time_to_60_kmh_s,top_speed_kmh"));
}

#[test]
fn a_cell_and_all_shown_rows_are_changed_measured_again_undone_and_saved_together() {
    const TORQUE: &str = "drivetrain.engine.max_torque";
    let mut user = User::with_a_fleet();
    user.shows_column("max_torque", TORQUE);
    let old = ["sedan.ron", "van.ron", "kart.ron"].map(|file| user.saved(file, TORQUE));
    let time = user.cell("0–60 km/h of sedan.ron");
    user.types(&user.reads(&format!("{TORQUE} of sedan.ron: ")).unwrap(), "*=0.5");
    user.waits_for_the_fleet();
    assert!(user.cell("0–60 km/h of sedan.ron") > 1.5 * time && user.saved("sedan.ron", TORQUE) == old[0]);
    user.presses(Modifiers::COMMAND, Key::Z);
    user.waits_for_the_fleet();
    assert_eq!(user.cell("0–60 km/h of sedan.ron"), time);

    user.types("Filter the fleet", "mass>500");
    user.types("Change all shown", &format!("{TORQUE}=-5"));
    user.waits_for_the_fleet();
    assert!(!user.state().fleet.is_edited());
    user.types("Change all shown", &format!("{TORQUE}+=10"));
    user.waits_for_the_fleet();
    user.presses(Modifiers::COMMAND, Key::Q);
    assert!(user.sees("Save the changes to 2 files?") && user.sees(&format!("max_torque: {}", old[1] + 10.0)));
    user.clicks("Save all");
    assert_eq!(
        ["sedan.ron", "van.ron", "kart.ron"].map(|file| user.saved(file, TORQUE)),
        [old[0] + 10.0, old[1] + 10.0, old[2]]
    );
}

#[test]
fn the_fleet_saves_nothing_if_another_program_has_changed_one_of_its_files() {
    let mut user = User::with_a_fleet();
    user.types("Change all shown", "gravity=5");
    user.waits_for_the_fleet();
    let theirs = fs::read_to_string(user.file("van.ron")).unwrap() + "// theirs\n";
    fs::write(user.file("van.ron"), &theirs).unwrap();
    user.picks("Review and save…", "Save all");
    assert!(user.sees("another program") && user.state().fleet.is_edited());
    assert_eq!((user.saved("kart.ron", "gravity"), fs::read_to_string(user.file("van.ron")).unwrap()), (9.81, theirs));
}

#[test]
fn a_base_game_gives_an_open_class_its_parent_and_its_edits_become_a_subclass() {
    let folder = tempfile::tempdir().unwrap();
    let [base, own] = ["game/deep/down", "mod/Classes"].map(|name| folder.path().join(name));
    [&base, &own].into_iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
    // The bases hold for the whole process, so this parent has a name that no other test uses.
    let parent =
        fs::read_to_string("tests/fixtures/unreal/Garage/Classes/Buggy.uc").unwrap().replace("Buggy", "StockRover");
    fs::write(base.join("StockRover.uc"), parent).unwrap();
    fs::write(
        own.join("Rover.uc"),
        "class Rover extends StockRover;\ndefaultproperties\n{\n  VehicleMass=4\n  WheelSoftness=0.03\n}\n",
    )
    .unwrap();
    let mut user = User::opens(folder, vec![own.join("Rover.uc")]);
    assert!(user.sees("StockRover.uc"));
    user.picks("File", "Base games…");
    user.clicks("Add a folder…");
    user.types_path(&user.file("game"));
    user.clicks("Close");
    assert!(!user.sees("StockRover.uc") && user.state().settings.bases == [user.file("game")]);

    user.inspects("VehicleMass");
    assert!(user.sees("Law of VehicleMass: "));
    user.types("VehicleMass", "6");
    user.picks("File", "Save as a variant…");
    user.types("Name of the variant", "Heavy");
    let variant = fs::read_to_string(own.join("Heavy.uc")).unwrap();
    assert!(variant.contains("class Heavy extends Rover") && variant.matches('=').count() == 1, "{variant}");
    assert_eq!(
        (user.saved("mod/Classes/Heavy.uc", "VehicleMass"), user.saved("mod/Classes/Rover.uc", "VehicleMass")),
        (6.0, 4.0)
    );
}

#[test]
fn a_games_wheel_is_duplicated_and_removed_in_the_inspector() {
    let mut user =
        User::opens(tempfile::tempdir().unwrap(), vec!["tests/fixtures/etqw/base/vehicles/mule.vscript".into()]);
    let wheels = |user: &User| user.state().garage.driven().document.blueprint().wheel_count();
    let (original, count) = (user.text(), wheels(&user));
    user.inspects("wheel[3]");
    user.clicks("Duplicate wheel[3]");
    assert_eq!(wheels(&user), count + 1);
    user.clicks("Remove wheel[4]");
    assert_eq!(user.text(), original);
}

#[test]
fn one_choice_makes_a_vehicle_drive_like_another() {
    let mut user = User::starts();
    user.picks("Sweep and tune", "Meet targets");
    user.clicks("Drive like");
    user.clicks("Hatchback");
    user.waits_until(|user| user.sees("Top speed m"));
    assert!(user.sees("Top speed met") && user.sees("Turning circle met") && user.sees("Target for Top speed"));
    user.clicks("Apply");
    assert!(user.state().garage.driven().document.is_edited());
}

#[test]
fn the_fleet_s_edits_come_back_to_its_table_after_a_crash() {
    let home = tempfile::tempdir().unwrap();
    let mut first = User::with_a_fleet();
    first.harness.state_mut().keep_edits_in(home.path());
    let changes = crate::document::batch::Changes::assigning(&["step_rate=77".to_owned()]);
    first.harness.state_mut().state.fleet.change((0..4).collect(), changes);
    first.waits_for_the_fleet();
    drop(first.harness);

    let mut next = User::opens(first.folder, Vec::new());
    next.harness.state_mut().keep_edits_in(home.path());
    next.waits(0.2);
    next.clicks("Restore");
    next.waits_for_the_fleet();
    next.presses(Modifiers::COMMAND, Key::S);
    next.clicks("Save all");
    assert_eq!(["sedan.ron", "van.ron", "kart.ron"].map(|file| next.saved(file, "step_rate")), [77.0; 3]);
}
