//! Nothing is lost when files are opened, changed by others, or closed.

use std::fs;

use super::*;

const TRAVEL: &str = "suspensions[0].travel";

fn change_outside(user: &User, old: &str, new: &str) {
    let file = user.file("car.ron");
    fs::write(&file, fs::read_to_string(&file).unwrap().replacen(old, new, 1)).unwrap();
}

#[test]
fn file_changed_in_a_text_editor_reloads_and_a_broken_one_leaves_the_car_running() {
    let mut user = User::with_a_file();
    change_outside(&user, "0.32", "0.3");
    user.waits_until(|user| user.value(TRAVEL) == 0.3);
    change_outside(&user, "travel: 0.3", "travle: 0.35");
    user.waits_until(|user| user.sees("Did you mean “travel”?"));
    let line = user.text().lines().position(|line| line.contains("travel: 0.3,")).unwrap() + 1;
    assert!(user.sees(&format!("car.ron:{line}: error")) && user.value(TRAVEL) == 0.3);

    assert!(user.sees("The file on disk does not load"));

    // Saving now would replace what is half typed there.
    user.presses(Modifiers::COMMAND, Key::S);
    assert!(user.sees("was changed by another program"));
    user.clicks("Cancel");
    change_outside(&user, "travle", "travel");
    user.waits_until(|user| user.value(TRAVEL) == 0.35);
    assert!(!user.sees("Did you mean"));
}

#[test]
fn outside_change_asks_first_where_it_collides_with_edits() {
    let mut user = User::with_a_file();
    user.types(TRAVEL, "0.2");
    change_outside(&user, "0.32", "0.3");
    change_outside(&user, "\"Sedan\"", "\"Theirs\"");
    user.waits_until(|user| user.sees("Keep my edits"));
    user.waits(0.3);
    assert!(user.sees("On disk") && user.finds(TRAVEL).rect().width() > 0.0);
    user.clicks("Keep my edits");
    assert_eq!((user.value(TRAVEL), user.value("name")), (0.2.into(), "Theirs".into()));
    change_outside(&user, "travel: 0.3,", "travel: 0.35,");
    user.waits_until(|user| user.sees("Keep my edits"));
    user.harness.state_mut().state.commands.push(crate::editor::Command::Quit);
    user.waits(0.2);
    user.clicks("Cancel");
    user.clicks("Reload");
    assert_eq!(user.value(TRAVEL), 0.35);
    user.presses(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.value(TRAVEL), 0.2);
}

#[test]
fn outside_change_to_another_property_is_merged_and_undo_leaves_it() {
    let mut user = User::with_a_file();
    user.types(TRAVEL, "0.2");
    change_outside(&user, "\"Sedan\"", "\"Theirs\" /* a note */");
    user.waits_until(|user| user.sees("Merged another program's changes"));
    user.presses(Modifiers::COMMAND, Key::S);
    let saved = fs::read_to_string(user.file("car.ron")).unwrap();
    assert!(saved.contains("travel: 0.2,") && saved.contains("/* a note */"));
    user.presses(Modifiers::COMMAND, Key::Z);
    assert_eq!((user.value(TRAVEL), user.value("name")), (0.32.into(), "Theirs".into()));
}

#[test]
fn edits_that_are_restored_after_a_crash_keep_what_changed_on_disk_meanwhile() {
    let home = tempfile::tempdir().unwrap();
    let mut first = User::with_a_file();
    first.harness.state_mut().keep_edits_in(home.path());
    first.types(TRAVEL, "0.2");
    let file = first.file("car.ron");
    drop(first.harness);
    fs::write(&file, fs::read_to_string(&file).unwrap().replacen("\"Sedan\"", "\"Theirs\"", 1)).unwrap();

    let mut next = User::starts();
    next.harness.state_mut().keep_edits_in(home.path());
    next.waits(0.2);
    next.clicks("Restore");
    assert_eq!((next.value(TRAVEL), next.value("name")), (0.2.into(), "Theirs".into()));
}

#[test]
fn closing_and_quitting_ask_about_every_edited_vehicle() {
    let mut user = User::with_a_file();
    user.types(TRAVEL, "0.2");
    user.clicks("Close car.ron");
    user.clicks("Cancel");
    user.clicks("Drive the van preset");
    user.types(TRAVEL, "0.3");

    user.harness
        .input_mut()
        .viewports
        .entry(egui::ViewportId::ROOT)
        .or_default()
        .events
        .push(egui::ViewportEvent::Close);
    user.waits(0.2);
    assert!(user.sees("Save the changes to car.ron?"));
    user.clicks("Save");
    assert!(fs::read_to_string(user.file("car.ron")).unwrap().contains("travel: 0.2,"));
    assert!(user.sees("Save the changes to Van?") && user.state().quitting.is_none());
    user.clicks("Don't save");
    assert!(user.state().quitting.is_some());
}

#[test]
fn saving_while_typing_saves_what_was_typed() {
    let mut user = User::with_a_file();
    user.clicks(TRAVEL);
    user.presses(Modifiers::COMMAND, Key::A);
    user.harness.event(egui::Event::Text("0.31".to_owned()));
    user.presses(Modifiers::COMMAND, Key::S);
    assert!(fs::read_to_string(user.file("car.ron")).unwrap().contains("travel: 0.31,"));
}

#[test]
fn typed_paths_report_faults_and_ask_before_replacing() {
    let mut user = User::with_a_file();
    let (missing, other) = (user.file("missing.ron"), user.file("other.ron"));
    user.picks("File", "Open…");
    user.types_path(&missing);
    assert!(user.sees("missing.ron: error: cannot read it"));
    user.clicks("Cancel");

    fs::write(&other, "precious").unwrap();
    user.picks("File", "Save as…");
    user.types_path(&other);
    assert!(user.sees("already exists") && fs::read_to_string(&other).unwrap() == "precious");
    user.clicks("Replace");
    assert_eq!(fs::read_to_string(&other).unwrap(), user.text());
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|cause| cause.to_string())
    }
}

#[test]
fn dropped_files_open_beside_the_others() {
    let mut user = User::with_a_file();
    let (good, bad) = (user.file("jolt.json"), user.file("bad.ron"));
    crate::open("jolt").unwrap().save_as(&good).unwrap();
    fs::write(&bad, "(gravity: -1)").unwrap();
    for file in [good, bad] {
        user.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(file)));
    }
    user.waits(0.2);
    assert!(user.sees("bad.ron:1: error: gravity") && user.value("stepRate") == 60.0);
    user.clicks("Drive car.ron");
    assert_eq!(user.value("name"), "Sedan");
}

#[test]
fn the_text_s_changes_can_be_seen_and_saved_from_there() {
    let mut user = User::with_a_file();
    user.types("suspensions[0].travel", "0.271");
    user.presses(Modifiers::COMMAND, Key::D);
    assert!(user.sees("car.ron, line") && user.reads("travel: 0.271").unwrap().starts_with('+'));
    user.presses(Modifiers::NONE, Key::Enter);
    assert!(std::fs::read_to_string(user.file("car.ron")).unwrap().contains("travel: 0.271"));
}
