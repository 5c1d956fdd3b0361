//! What is remembered from one start to the next.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::{fleet::columns::Column, input::bindings::Bindings, units::Units};
use crate::{
    lab::log::Meaning,
    model::abilities::{Abilities, Element},
    render::camera::Rig,
    sim::telemetry::Along,
};

const MAX_RECENT: usize = 10;
const HEADLINES: [&str; 6] =
    ["time_to_100_kmh_s", "brake_80_kmh_m", "top_speed_kmh", "max_lateral_g", "understeer_deg_per_g", "lap_s"];

/// Ready choices of channels for the telemetry panel.
pub const PLOT_LAYOUTS: [(&str, &[&str]); 9] = [
    ("Overview", &["travel", "load", "speed", "slip_ratio", "slip_angle", "rpm"]),
    ("Suspension", &["travel", "damper_speed", "load", "roll", "pitch", "vertical_g"]),
    ("Grip", &["slip_angle", "slip_ratio", "grip_used", "lateral_g", "steer", "slide"]),
    ("Drivetrain", &["speed", "rpm", "gear", "throttle", "drive_torque", "slip_ratio"]),
    ("Driver", &["speed", "throttle", "brake", "steer"]),
    ("Tracks", &["left_track", "right_track", "yaw_rate", "travel", "load", "rpm"]),
    ("Water", &["speed", "draught", "pitch", "roll", "planing_lift", "water_drag"]),
    ("Flight", &["altitude", "climb_rate", "speed", "pitch", "roll", "force"]),
    ("Hover", &["altitude", "speed", "yaw_rate", "pitch", "roll", "force"]),
];

/// The name of the ready layout that shows most about a vehicle.
fn usual_layout(can: Abilities) -> &'static str {
    match can.element() {
        Element::Air => "Flight",
        Element::Water => "Water",
        Element::Land if can.hovers => "Hover",
        Element::Land if can.tracked => "Tracks",
        Element::Land => "Overview",
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Overlays {
    pub centre_of_mass: bool,
    pub collision_shapes: bool,
    pub contacts: bool,
    pub suspension: bool,
    pub tyre_forces: bool,
    pub components: bool,
    pub damage: bool,
    pub seats: bool,
    pub x_ray: bool,
}

impl Overlays {
    pub fn switches(&mut self) -> [(&'static str, &mut bool); 9] {
        [
            ("X-ray", &mut self.x_ray),
            ("Centre of mass", &mut self.centre_of_mass),
            ("Collision shapes", &mut self.collision_shapes),
            ("Contacts", &mut self.contacts),
            ("Suspension travel", &mut self.suspension),
            ("Tyre forces", &mut self.tyre_forces),
            ("Thrust, lift and buoyancy", &mut self.components),
            ("Damage zones", &mut self.damage),
            ("Seats and exits", &mut self.seats),
        ]
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum CurveGroup {
    #[default]
    Tyres,
    Suspension,
    Drivetrain,
    Handling,
    Craft,
    Linkage,
}

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Settings {
    pub recent: Vec<PathBuf>,
    pub rig: Rig,
    pub overlays: Overlays,
    pub units: Units,
    /// Whether compared vehicles each get a viewport, and are not ghosts in one.
    pub split: bool,
    pub show_keys: bool,
    pub muted: bool,
    /// Whether the viewport shows what a frame and a step cost.
    pub show_times: bool,
    /// What the size of everything is multiplied by.
    pub scale: f32,
    pub bindings: Bindings,
    /// Whose vehicles the garage lists.
    pub folder: Option<PathBuf>,
    /// The base games' folders.
    pub bases: Vec<PathBuf>,
    pub fleet_columns: Vec<Column>,
    pub channels: Vec<String>,
    pub along: Along,
    pub curves: CurveGroup,
    /// The ids of the results that stand first on the bench, and under the curves.
    pub pinned: Vec<String>,
    pub holds_ride_height: bool,
    /// What the columns of games' logs were matched to, by their titles.
    pub log_columns: BTreeMap<String, Meaning>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            recent: Vec::new(),
            rig: Rig::default(),
            overlays: Overlays::default(),
            units: Units::default(),
            split: false,
            show_keys: true,
            muted: false,
            show_times: false,
            scale: 1.0,
            bindings: Bindings::default(),
            folder: None,
            bases: Vec::new(),
            fleet_columns: Column::usual(),
            channels: PLOT_LAYOUTS[0].1.iter().map(|&id| id.to_owned()).collect(),
            along: Along::Time,
            curves: CurveGroup::default(),
            pinned: HEADLINES.map(str::to_owned).into(),
            holds_ride_height: false,
            log_columns: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// A file that parses may still hold nonsense.
    pub fn is_usable(&self) -> bool {
        self.scale > 0.0 && self.rig.is_usable()
    }

    /// Turns the plots to suit a vehicle of another kind than the last. The user's own choice of channels stays.
    pub fn suit(&mut self, before: Option<Abilities>, now: Abilities) {
        let present = PLOT_LAYOUTS.iter().position(|layout| self.channels.iter().eq(layout.1));
        // At the start, the general layouts are kept for a car.
        let was = before.map_or(
            present.filter(|&index| index >= 5).map_or("Overview", |index| PLOT_LAYOUTS[index].0),
            usual_layout,
        );
        if was != usual_layout(now) {
            let layout = PLOT_LAYOUTS.iter().find(|layout| layout.0 == usual_layout(now)).filter(|_| present.is_some());
            layout.into_iter().for_each(|layout| self.channels = layout.1.iter().map(|&id| id.to_owned()).collect());
            self.curves = if now.drives_on_wheels() && !now.tracked { CurveGroup::Tyres } else { CurveGroup::Craft };
        }
    }

    pub fn note_recent(&mut self, file: &Path) {
        let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
        self.recent.retain(|other| *other != file);
        // Settings are saved as text, and one name that is not would lose them all.
        self.recent.splice(0..0, file.to_str().map(PathBuf::from));
        self.recent.truncate(MAX_RECENT);
    }
}
