//! The one list of commands behind menus, buttons and shortcuts.

use std::{ops::RangeInclusive, path::PathBuf, sync::Arc};

use egui::{Key, KeyboardShortcut, Modifiers};

use super::{
    manual,
    pane::{Pane, Workspace},
    proposal::Proposal,
};
use crate::{
    document::{Edit, batch::Changes},
    engines::export::Destination,
    lab::{
        bench::Metric,
        run::Action,
        session::{Id, Pilot},
    },
    model::{Ailment, Path},
    render::camera::Mode,
};

#[derive(Debug, Clone, PartialEq)]
pub enum Command {
    New(&'static str),
    Open,
    OpenTyped,
    OpenFile(PathBuf),
    Save,
    SaveAs,
    SaveVariant,
    ChooseBases,
    Fleet(FleetAction),
    /// Tunes the driven vehicle toward the results of this one.
    DriveLike(Spawn),
    ShowChanges,
    Export,
    /// Links the driven vehicle to its running game, or unlinks it.
    Link,
    /// Looks for a cure, and shows it.
    Fix(Ailment),
    TryAsGhost(Proposal),
    /// Finds what moves this result.
    Explain(Metric),
    /// Adds this number to those that a sweep or the tuner may change.
    Vary(Path),
    Close,
    CloseVehicle(Id),
    Quit,
    Undo,
    Redo,
    RevertAll,
    /// Of the driven vehicle.
    Edit(Path, Edit),
    /// An edit that shapes the curve of this name.
    Shape(&'static str, Path, Edit),
    /// Shows this property in the inspector.
    Inspect(Path),
    HideHandles,
    Search,
    /// Says why something that was typed cannot be used.
    Object(String),
    Drive(Id),
    DrivePreset(&'static str),
    Compare(Id),
    ComparePreset(&'static str),
    Pin,
    Swap,
    Pause,
    Step,
    SlowMotion,
    Reset,
    SetUpright,
    NextCamera,
    /// Or from behind again, if it is the view already.
    LookFrom(Mode),
    XRay,
    JumpTo(usize),
    SetPilot(Pilot),
    /// As a share of the cornering limit.
    SetPace(f32),
    Record,
    /// Looks at a time of the past, or at the present.
    LookAt(Option<f64>),
    ResumeHere,
    /// Plays a vehicle's run of the manoeuvre with this index.
    Play(Id, usize),
    StopPlaying,
    /// Shows what the shaker finds at each frequency.
    ShowShaker,
    Ask(Purpose),
    /// In the world of the running vehicle at this index, or of them all.
    Act(Option<usize>, Action),
    Spawn(Spawn),
    ListFolder(Option<PathBuf>),
    NextSeat,
    GetInOrOut,
    CoupleOrUncouple,
    Mute,
    /// Back from the user's level.
    ProvingGround,
    SetUpLevel,
    /// Opens the manual at the page with this file's name.
    Manual(&'static str),
    Welcome,
    /// Takes a picture of this part of the window.
    Photograph(egui::Rect),
    ShowKeys,
    Palette,
    Rebind,
    ShowTimes,
    ShowPane(Pane),
    GoTo(Workspace),
    /// Has this panel, or the one under the pointer, fill the window. If one does, brings the others back.
    Fill(Option<Pane>),
    ResetLayout,
}

impl Command {
    /// Gives the driven vehicle this preset or file as its trailer.
    pub fn tow(source: String) -> Self {
        Self::Edit(Path::of("trailers"), Edit::Typed(source))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum FleetAction {
    /// Of the vehicles at these indices.
    Change(Vec<usize>, Changes),
    Undo,
    /// Shows what saving would change, and asks.
    Review,
    Refresh,
}

/// What a path is wanted for.
#[derive(Debug, Clone, PartialEq)]
pub enum Purpose {
    Open,
    ImportModel,
    OpenLevel,
    /// A table to fit the large curve to.
    OpenPoints,
    /// A tyre file for these properties, each an axle's `tyre`, with the simpler law to fit to it, if any.
    OpenTyre(Vec<Path>, Option<&'static str>),
    /// A vehicle for the driven one to tow.
    OpenTrailer,
    OpenLog,
    /// The folder whose vehicles the garage and the fleet list.
    Folder,
    /// A base game's folder.
    Base,
    /// A vehicle for the driven one to drive like.
    DriveLike,
    /// The fleet's rows at these indices.
    ExportFleet(Vec<usize>),
    Save(Id, After),
    SaveDrive,
    /// The driven vehicle, for a game that steps at this rate.
    Export(&'static Destination, f32),
    /// The telemetry within this span of time.
    ExportTable(RangeInclusive<f64>),
    ExportPicture(Arc<egui::ColorImage>),
}

/// What a save was on the way to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum After {
    Nothing,
    Close,
    Quit,
}

/// A vehicle to stand in the sandbox beside the driven one, or to drive like.
#[derive(Debug, Clone, PartialEq)]
pub enum Spawn {
    Preset(&'static str),
    Open(Id),
    File(PathBuf),
}

const fn key(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn with(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn shifted(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

/// Those with more modifiers come first, since a shortcut also matches when Shift is added to it.
pub const SHORTCUTS: [(Command, &str, KeyboardShortcut); 38] = [
    (Command::SaveAs, "Save as…", shifted(Key::S)),
    (Command::OpenTyped, "Open by path…", shifted(Key::O)),
    (Command::Redo, "Redo", shifted(Key::Z)),
    (Command::Redo, "Redo", with(Key::Y)),
    (Command::Open, "Open…", with(Key::O)),
    (Command::Save, "Save", with(Key::S)),
    (Command::ShowChanges, "Show the changes…", with(Key::D)),
    (Command::Export, "Export to a game…", with(Key::E)),
    (Command::Palette, "Find a command…", with(Key::K)),
    (Command::Close, "Close", with(Key::W)),
    (Command::Quit, "Quit", with(Key::Q)),
    (Command::Undo, "Undo", with(Key::Z)),
    (Command::Search, "Find a property", with(Key::F)),
    (Command::Pause, "Pause or play", key(Key::P)),
    (Command::Step, "Single step", key(Key::Period)),
    (Command::SlowMotion, "Slow motion", key(Key::T)),
    (Command::Reset, "Reset", key(Key::R)),
    (Command::SetUpright, "Set upright", key(Key::F)),
    (Command::NextCamera, "Next camera", key(Key::C)),
    (Command::LookFrom(Mode::Front), "Front view", key(Key::Num1)),
    (Command::LookFrom(Mode::Side), "Side view", key(Key::Num3)),
    (Command::LookFrom(Mode::Plan), "Plan view", key(Key::Num7)),
    (Command::XRay, "X-ray", key(Key::F7)),
    (Command::Pin, "Pin this tune as a ghost", key(Key::G)),
    (Command::Swap, "Swap tunes", key(Key::X)),
    (Command::NextSeat, "Next seat", key(Key::Y)),
    (Command::GetInOrOut, "Get out or in", key(Key::U)),
    (Command::CoupleOrUncouple, "Couple or uncouple", key(Key::Comma)),
    (Command::Mute, "Mute or unmute", key(Key::M)),
    (Command::Record, "Record a drive", key(Key::F9)),
    (Command::StopPlaying, "Back to driving", key(Key::Escape)),
    (Command::ShowKeys, "Show the keys", key(Key::F1)),
    (Command::GoTo(Workspace::Drive), "Drive workspace", key(Key::F2)),
    (Command::GoTo(Workspace::Curves), "Curves workspace", key(Key::F3)),
    (Command::GoTo(Workspace::Analyse), "Analyse workspace", key(Key::F4)),
    (Command::GoTo(Workspace::Compare), "Compare workspace", key(Key::F5)),
    (Command::GoTo(Workspace::Fleet), "Fleet workspace", key(Key::F8)),
    (Command::Fill(None), "Fill the window with a panel", key(Key::F6)),
];

/// Those that a menu and the palette both offer, and that have no shortcut.
pub const UNBOUND: [(Command, &str); 15] = [
    (Command::Ask(Purpose::OpenLog), "Open a game's log…"),
    (Command::Ask(Purpose::ImportModel), "Import a model…"),
    (Command::Ask(Purpose::OpenLevel), "Open a level…"),
    (Command::Ask(Purpose::Folder), "List a folder…"),
    (Command::ChooseBases, "Base games…"),
    (Command::SaveVariant, "Save as a variant…"),
    (Command::Ask(Purpose::DriveLike), "Drive like another vehicle…"),
    (Command::Link, "Live link to the game"),
    (Command::RevertAll, "Revert to saved"),
    (Command::Rebind, "Keys, gamepad and wheel…"),
    (Command::ShowTimes, "Show frame and step times"),
    (Command::Manual(manual::FRONT_PAGE), "Manual"),
    (Command::Manual(manual::TUTORIAL), "Tutorial"),
    (Command::Welcome, "Welcome page"),
    (Command::ResetLayout, "Reset the layout"),
];
