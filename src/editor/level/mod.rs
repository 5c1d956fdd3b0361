//! The user's own level, and the notes that are kept beside it.

mod window;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use glam::Vec3;

use super::State;
use crate::{
    Error,
    document::{Text, storage},
    geometry::loading,
    lab::trail::Trail,
    model::{Problem, Surface},
    sim::level::{Notes, Shapes, Spot},
};

/// Metres in one of a level's units.
const SCALE: (f32, f32) = (1e-4, 1e4);
/// No level reaches further than this, in m.
const REACH: f32 = 1e5;

pub struct OpenLevel {
    pub file: PathBuf,
    shapes: Shapes,
    notes: Notes,
    materials: BTreeMap<String, Surface>,
    /// The lap that is being driven, to be kept.
    trail: Option<Trail>,
    pub shows_window: bool,
}

fn notes_file(level: &Path) -> PathBuf {
    level.with_added_extension("skidpad")
}

fn read_notes(file: &Path) -> Result<Notes, Error> {
    if !file.exists() {
        return Ok(Notes::default());
    }
    let refusal = |problem| Error::new(file.display().to_string(), problem);
    let notes: Notes = ron::from_str(&Text::read(file)?.text)
        .map_err(|fault| refusal(Problem::error(fault.code.to_string()).on_line(fault.span.start.line)))?;
    let spots = || notes.start.iter().chain(&notes.places);
    let mut points = spots().map(|spot| spot.position).chain(notes.lap.iter().copied());
    let fault = if notes.version != Notes::default().version {
        format!("it is of version {}, which this Skidpad cannot read", notes.version)
    } else if !(SCALE.0..=SCALE.1).contains(&notes.scale) {
        format!("`scale` must be from {} to {}", SCALE.0, SCALE.1)
    } else if !points.all(|point| point.length() * notes.scale < REACH) || notes.lap_length() > REACH {
        format!("a place or the lap reaches further than {REACH} m")
    } else if !spots().all(|spot| spot.heading_deg.is_finite()) {
        "a `heading_deg` is not a number".to_owned()
    } else {
        return Ok(notes);
    };
    Err(refusal(Problem::error(fault)))
}

fn write_notes(file: &Path, notes: &Notes) -> Result<(), Error> {
    let text = ron::ser::to_string_pretty(notes, ron::ser::PrettyConfig::new().depth_limit(2));
    let text = text.map_err(|cause| Error::io(file, "write it", cause))?;
    storage::write_atomically(file, text.as_bytes()).map(drop).map_err(|cause| Error::io(file, "write it", cause))
}

impl State {
    pub(super) fn open_level(&mut self, file: &Path) -> Result<(), Error> {
        let scene = loading::load(file).map_err(|why| Error::io(file, "read it", why))?;
        let notes = read_notes(&notes_file(file))?;
        let shapes = Shapes::of(scene, notes.scale);
        self.set_ground(shapes.ground(&notes).map_err(|why| Error::io(file, "drive on it", why))?);
        let lines = [format!("Driving on {}", file.display())]
            .into_iter()
            .chain(shapes.scene.warnings.iter().map(|warning| super::widgets::sentence(warning)));
        self.notices.success(lines.collect::<Vec<_>>().join("\n"));
        self.level = Some(OpenLevel {
            file: std::path::absolute(file).unwrap_or_else(|_| file.to_owned()),
            materials: shapes.materials(&notes),
            shows_window: notes == Notes::default(),
            shapes,
            notes,
            trail: None,
        });
        Ok(())
    }

    /// Where the driven vehicle stands, in the level's own units.
    fn spot(&self, name: String, scale: f32) -> Spot {
        let vehicle = self.sandbox.session.lead().shown().vehicle();
        let foot = vehicle.chassis().origin - Vec3::Y * vehicle.blueprint().resting_height();
        Spot { name, position: foot / scale, heading_deg: vehicle.chassis().heading().to_degrees() }
    }

    /// Builds the level anew, with the vehicles where they were, and keeps the notes.
    fn amend_level(&mut self, level: &mut OpenLevel, notes: Notes) -> Result<(), Error> {
        let here = self.spot(String::new(), level.shapes.scale);
        if notes.scale != level.shapes.scale {
            level.shapes = Shapes::of(level.shapes.scene.clone(), notes.scale);
            level.trail = None;
        }
        self.set_ground(level.shapes.ground(&notes).map_err(|why| Error::io(&level.file, "drive on it", why))?);
        self.sandbox.session.gather((here.position * notes.scale, here.heading_deg.to_radians()));
        level.materials = level.shapes.materials(&notes);
        level.notes = notes;
        write_notes(&notes_file(&level.file), &level.notes)
    }

    /// Follows a lap that is being driven, and shows the level's window.
    pub(super) fn attend_to_level(&mut self, corner: egui::Pos2) {
        let Some(mut level) = self.level.take() else { return };
        let scale = level.notes.scale;
        let here = self.spot(String::new(), scale);
        let mut notes = level.notes.clone();
        if let Some(lap) = level.trail.as_mut().and_then(|trail| trail.follow(here.position * scale)) {
            notes.lap = lap.into_iter().map(|point| point / scale).collect();
            level.trail = None;
            self.notices.success("The lap is kept. The timer runs on it, and the Driver menu has an autopilot for it");
        }
        if level.shows_window {
            window::show(&self.context, corner, &mut level, &mut notes, &here);
        }
        if notes != level.notes
            && let Err(error) = self.amend_level(&mut level, notes)
        {
            self.notices.failure(&error);
        }
        self.level = Some(level);
    }
}
