//! The interface, driven by its labels as a person would drive it. There is no graphics device, and no picture.

mod analyse;
mod bench_and_compare;
mod bringing;
mod building;
mod comforts;
mod curves;
mod devices;
mod driving;
mod files;
mod fleet;
mod games;
mod inspector;
mod linking;
mod story;
mod study;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use egui::{Key, Modifiers, Pos2, Vec2, vec2};
use egui_kittest::{
    Harness, Node,
    kittest::{NodeT, Queryable},
};

use super::{Editor, State};
use crate::sim::Chassis;

const FRAME: f32 = 0.05;

struct User {
    harness: Harness<'static, Editor>,
    folder: tempfile::TempDir,
}

#[derive(Default)]
struct Stored(HashMap<String, String>);

impl eframe::Storage for Stored {
    fn get_string(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }

    fn set_string(&mut self, key: &str, value: String) {
        self.0.insert(key.to_owned(), value);
    }

    fn remove_string(&mut self, key: &str) {
        self.0.remove(key);
    }

    fn flush(&mut self) {}
}

impl User {
    fn starts() -> Self {
        Self::opens(tempfile::tempdir().unwrap(), Vec::new())
    }

    fn opens(folder: tempfile::TempDir, files: Vec<PathBuf>) -> Self {
        Self::opens_with(folder, files, None)
    }

    fn opens_with(folder: tempfile::TempDir, files: Vec<PathBuf>, stored: Option<&dyn eframe::Storage>) -> Self {
        let builder = Harness::builder().with_size(vec2(1280.0, 720.0)).with_step_dt(FRAME).with_max_steps(1);
        let mut user = Self {
            harness: builder.build_eframe(|creation| Editor::new(creation, stored, files, false).unwrap()),
            folder,
        };
        user.waits(0.2);
        user
    }

    /// With the published car, whose tyres and wheels are plain enough for sums.
    fn with_the_bmw() -> Self {
        Self::opens(tempfile::tempdir().unwrap(), vec!["tests/fixtures/bmw.ron".into()])
    }

    /// With the sedan saved as `car.ron` and opened from the command line.
    fn with_a_file() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("car.ron");
        crate::open("sedan").unwrap().save_as(&file).unwrap();
        Self::opens(folder, vec![file])
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn state(&self) -> &State {
        &self.harness.state().state
    }

    fn text(&self) -> String {
        self.state().garage.driven().document.text().to_owned()
    }

    fn value(&self, path: &str) -> serde_json::Value {
        path.parse::<crate::model::Path>()
            .unwrap()
            .get(self.state().garage.driven().document.values())
            .cloned()
            .unwrap_or_default()
    }

    fn chassis(&self) -> Chassis {
        *self.state().sandbox.shown().lead().shown().vehicle().chassis()
    }

    fn waits(&mut self, seconds: f32) {
        self.harness.run_steps((seconds / FRAME).round() as usize);
    }

    /// For what another thread or the system does. The limit only keeps a failure from hanging.
    #[track_caller]
    fn waits_until(&mut self, done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !done(self) {
            assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(20));
            self.harness.step();
        }
    }

    #[track_caller]
    fn finds<'a>(&'a self, label: &'a str) -> Node<'a> {
        self.harness.query_all_by_label(label).next_back().unwrap_or_else(|| panic!("nothing is labelled `{label}`"))
    }

    /// The whole of the label that holds this text.
    fn reads(&self, text: &str) -> Option<String> {
        let node = self.harness.query_all_by_label_contains(text).next()?.accesskit_node();
        node.label().or(node.value())
    }

    fn sees(&self, text: &str) -> bool {
        self.reads(text).is_some()
    }

    #[track_caller]
    fn clicks(&mut self, label: &str) {
        self.finds(label).scroll_to_me();
        self.waits(0.4);
        self.finds(label).click();
        self.waits(0.15);
    }

    #[track_caller]
    fn picks(&mut self, menu: &str, entry: &str) {
        self.clicks(menu);
        self.clicks(entry);
    }

    fn presses(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.waits(0.15);
    }

    /// Replaces a field's text.
    #[track_caller]
    fn begins_typing(&mut self, label: &str, text: &str) {
        self.clicks(label);
        self.presses(Modifiers::COMMAND, Key::A);
        self.harness.event(egui::Event::Text(text.to_owned()));
    }

    /// The same, and presses Enter.
    #[track_caller]
    fn types(&mut self, label: &str, text: &str) {
        self.begins_typing(label, text);
        self.presses(Modifiers::NONE, Key::Enter);
    }

    /// Turns the wheel over a place, by points. Downward is negative.
    fn scrolls(&mut self, over: Pos2, by: f32) {
        self.harness.hover_at(over);
        self.waits(FRAME);
        self.harness.event(egui::Event::MouseWheel {
            unit: egui::MouseWheelUnit::Point,
            delta: vec2(0.0, by),
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Wheel,
            modifiers: Modifiers::NONE,
        });
        self.waits(1.0);
    }

    fn types_path(&mut self, file: &Path) {
        self.types("Path", file.to_str().unwrap());
    }

    /// Over several frames, as a hand does. The button stays down.
    fn begins_drag(&mut self, from: Pos2, by: Vec2) {
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        for step in 1..=6 {
            self.harness.hover_at(from + by * step as f32 / 6.0);
            self.waits(FRAME);
        }
    }

    fn drags(&mut self, from: Pos2, by: Vec2) {
        self.begins_drag(from, by);
        self.harness.drop_at(from + by);
        self.waits(0.15);
    }

    fn presses_button(&mut self, pos: Pos2, button: egui::PointerButton) {
        self.harness.hover_at(pos);
        for pressed in [true, false] {
            self.harness.event(egui::Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        }
        self.waits(FRAME);
    }

    /// The values that a telemetry plot shows at its cursor.
    fn plotted(&self, title: &str) -> Vec<f64> {
        let label = self.reads(&format!("{title} plot:")).unwrap();
        label.split(':').nth(1).unwrap().split_whitespace().map(|value| value.parse().unwrap()).collect()
    }
}
