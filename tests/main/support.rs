//! The reference car, ways to drive it, and ways to run the program.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use skidpad::{
    Document,
    glam::{DVec3, Quat, Vec3},
    rapier3d::prelude::{ColliderBuilder, PhysicsWorld, Pose, SharedShape},
    sim::{Chassis, Controls, Lever, Wheel, World},
};

pub const G: f32 = 9.81;
pub const REFERENCE: &str = include_str!("../fixtures/reference.ron");

/// Prints what it measured, so that `--nocapture` shows how close each result is.
macro_rules! assert_near {
    ($actual:expr, $expected:expr, percent = $percent:expr) => {{
        let expected = $expected as f64;
        $crate::support::assert_near!($actual, expected, within = expected.abs() * $percent / 100.0)
    }};
    ($actual:expr, $expected:expr, within = $within:expr) => {{
        let (actual, expected, within) = ($actual as f64, $expected as f64, $within as f64);
        println!("{} = {actual:.5}, against {expected:.5}", stringify!($actual));
        assert!((actual - expected).abs() <= within, "{} is {actual}, not {expected} ± {within}", stringify!($actual));
    }};
}
pub(crate) use assert_near;

pub fn edited(mut document: Document, edits: &[&str]) -> Document {
    document.assign(edits).unwrap();
    document
}

pub fn reference(edits: &[&str]) -> Document {
    edited(skidpad::from_text("reference.ron", REFERENCE).unwrap(), edits)
}

pub fn preset(name: &str, edits: &[&str]) -> Document {
    edited(skidpad::open(name).unwrap(), edits)
}

/// An endless plane through the origin, with whatever stands on it.
pub fn scene(tilt: Quat, friction: f32, obstacles: impl IntoIterator<Item = ColliderBuilder>) -> PhysicsWorld {
    let mut physics = PhysicsWorld::new();
    let plane = ColliderBuilder::new(SharedShape::halfspace(Vec3::Y)).position(Pose::from_rotation(tilt));
    for collider in obstacles.into_iter().chain([plane]) {
        physics.insert_collider(collider.friction(friction), None);
    }
    physics
}

/// A world, and the controls that are held in it.
#[derive(Clone)]
pub struct Drive {
    pub world: World,
    pub controls: Controls,
}

impl Drive {
    /// In neutral, just set down.
    pub fn among(physics: PhysicsWorld, document: &Document) -> Self {
        let mut controls = Controls::default();
        controls.lever = Lever::Neutral;
        Self { world: World::among(physics, document.blueprint().clone()), controls }
    }

    /// In neutral, settled on level ground.
    pub fn on_flat(document: &Document) -> Self {
        Self::among(scene(Quat::IDENTITY, 1.0, []), document).settled()
    }

    /// Settled on a slope, with the brake on.
    pub fn on_slope(document: &Document, tilt: Quat, friction: f32) -> Self {
        let mut drive = Self::among(scene(tilt, friction, []), document);
        drive.world.place(DVec3::ZERO, tilt, Vec3::ZERO);
        drive.controls.brake = 1.0;
        drive.settled()
    }

    pub fn settled(mut self) -> Self {
        self.run(5.0);
        self
    }

    /// Moved by `shift`, and rolling forward.
    pub fn launched(mut self, shift: Vec3, speed: f32) -> Self {
        self.world.place(self.world.origin() + shift.as_dvec3(), self.chassis().rotation, Vec3::Z * speed);
        self
    }

    pub fn at(self, speed: f32) -> Self {
        self.launched(Vec3::ZERO, speed)
    }

    pub fn with(mut self, change: impl FnOnce(&mut Controls)) -> Self {
        change(&mut self.controls);
        self
    }

    pub fn with_throttle(self, throttle: f32) -> Self {
        self.with(|controls| (controls.throttle, controls.lever) = (throttle, Lever::Drive))
    }

    pub fn step(&mut self) {
        self.world.step(self.controls);
        // The solver resets a vehicle whose motion is not a number, so its state would not show it.
        assert!(!self.world.vehicle().has_diverged(), "the motion diverges");
    }

    pub fn run(&mut self, seconds: f32) {
        self.watch(seconds, |_| ());
    }

    /// What `look` sees after each step.
    pub fn watch<T>(&mut self, seconds: f32, mut look: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let steps = 0..(seconds / self.world.dt()).round() as usize;
        let step = |_| {
            self.step();
            look(self)
        };
        steps.map(step).collect()
    }

    /// The mean rate of change of speed over this long.
    pub fn acceleration(&mut self, seconds: f32) -> f32 {
        let before = self.chassis().velocity.length();
        self.run(seconds);
        (self.chassis().velocity.length() - before) / seconds
    }

    /// The distance and the time that it takes to stop.
    pub fn stop(&mut self) -> (f64, f64) {
        let (from, since) = (self.world.origin(), self.world.time());
        while self.chassis().speed() > 0.02 {
            assert!(self.world.time() - since < 60.0, "it does not stop");
            self.step();
        }
        (self.world.origin().distance(from), self.world.time() - since)
    }

    /// Holds a speed and a steering angle for this long.
    pub fn corner(&mut self, speed: f32, angle: f32, seconds: f32) {
        self.controls.steer_angle = Some(angle);
        self.watch(seconds, |drive| drive.hold_speed(speed));
    }

    pub fn hold_speed(&mut self, speed: f32) {
        let velocity = self.chassis().velocity;
        self.world.set_velocity((velocity.with_y(0.0).normalize_or(Vec3::Z) * speed).with_y(velocity.y));
    }

    pub fn chassis(&self) -> Chassis {
        *self.world.vehicle().chassis()
    }

    pub fn wheel(&self, index: usize) -> &Wheel {
        &self.world.vehicle().wheels()[index]
    }

    pub fn wheels(&self) -> &[Wheel] {
        self.world.vehicle().wheels()
    }

    pub fn hub(&self, index: usize) -> Vec3 {
        self.chassis().origin + self.chassis().rotation * self.wheel(index).hub
    }

    /// To the right, in rad/s.
    pub fn yaw_rate(&self) -> f32 {
        -self.chassis().angular_velocity.y
    }

    pub fn energy(&self) -> f64 {
        self.world.vehicle().energy() + self.world.trailers().iter().map(|trailer| trailer.energy()).sum::<f64>()
    }
}

pub fn most(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(f32::MIN, f32::max)
}

pub fn least(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(f32::MAX, f32::min)
}

/// How a run of the program ended.
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|fault| panic!("{fault}: {}{}", self.out, self.err))
    }
}

/// Runs the program in `folder`, with no display.
pub fn skidpad_in(folder: &Path, arguments: &[&str]) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_skidpad"));
    let output = command
        .args(arguments)
        .current_dir(folder)
        .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

pub fn skidpad(arguments: &[&str]) -> Ran {
    skidpad_in(Path::new(env!("CARGO_MANIFEST_DIR")), arguments)
}

/// What `skidpad test` measures.
pub fn bench(file: &str, only: &str, edits: &[&str]) -> Value {
    let edits = edits.iter().flat_map(|edit| ["--set", edit]);
    skidpad(&["test", file, "--json", "--only", only].into_iter().chain(edits).collect::<Vec<_>>()).json()["metrics"]
        .clone()
}

/// With any paths in it parted by `/`, as they are not on Windows.
pub fn slashed(text: &str) -> String {
    text.replace(std::path::MAIN_SEPARATOR, "/")
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

/// Every file at any depth, in order of name.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    entries.into_iter().flat_map(|entry| if entry.is_dir() { files_below(&entry) } else { vec![entry] }).collect()
}

/// A folder to run the program in. Files are named from its top, with forward slashes.
pub struct Workspace(tempfile::TempDir);

impl Workspace {
    pub fn with_fixtures() -> Self {
        Self::copy_of("tests/fixtures")
    }

    pub fn copy_of(folder: &str) -> Self {
        let work = Self(tempfile::tempdir().unwrap());
        let from = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        for file in files_below(&from) {
            work.write(file.strip_prefix(&from).unwrap().to_str().unwrap(), fs::read(&file).unwrap());
        }
        work
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let name = |file: &Path| file.strip_prefix(self.0.path()).unwrap().to_str().unwrap().replace('\\', "/");
        files_below(self.0.path()).iter().map(|file| (name(file), fs::read(file).unwrap())).collect()
    }

    /// The files that are new, or other than they were.
    pub fn changed_since(&self, before: &BTreeMap<String, Vec<u8>>) -> Vec<String> {
        self.files().into_iter().filter(|(name, bytes)| before.get(name) != Some(bytes)).map(|file| file.0).collect()
    }

    /// The arguments are parted by spaces.
    pub fn run(&self, line: &str) -> Ran {
        skidpad_in(self.0.path(), &line.split(' ').collect::<Vec<_>>())
    }

    #[track_caller]
    pub fn succeeds(&self, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.status, 0, "{line}: {}", ran.err);
        ran
    }

    /// Gives why. No file may have changed.
    #[track_caller]
    pub fn is_refused(&self, line: &str) -> String {
        let before = self.files();
        let ran = self.run(line);
        assert!(ran.status == 1 && self.files() == before, "{line}: {}", ran.err);
        ran.err
    }

    #[track_caller]
    pub fn value(&self, file: &str, path: &str) -> Value {
        self.succeeds(&format!("get {file} {path} --json")).json()[0]["value"].clone()
    }
}
