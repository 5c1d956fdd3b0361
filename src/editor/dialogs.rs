//! Questions to the user: which file, and what to do about edits that are not saved.

use std::{
    path::PathBuf,
    sync::mpsc,
    time::{Duration, Instant},
};

use egui::Ui;

use super::{
    State,
    commands::{After, Purpose},
    import, notices, theme,
    widgets::ask,
};
use crate::{
    lab::{recording::Recording, session::Id},
    model::law::GameEngine,
};

/// No person dismisses a dialog this quickly. A missing one and a dismissed one cannot otherwise be told apart.
const TOO_QUICK: Duration = Duration::from_millis(600);

/// It is shown in every frame, until it gives that it is done with.
pub(super) type Dialog = Box<dyn FnMut(&mut State) -> bool>;

/// A path that is being typed, where there is no system dialog or the user would rather type.
struct TypedPath {
    purpose: Purpose,
    text: String,
    fault: Option<String>,
    needs_focus: bool,
    is_new: bool,
}

impl TypedPath {
    fn show(&mut self, ui: &mut Ui) {
        let field = egui::TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY).margin(6);
        let field = ui.add(field).accessible_name("Path");
        if self.needs_focus {
            field.request_focus();
        }
        // The field would otherwise keep the caret of the last path that was asked for.
        if std::mem::take(&mut self.is_new) {
            let mut state = egui::text_edit::TextEditState::default();
            let end = egui::text::CCursor::new(self.text.chars().count());
            state.cursor.set_char_range(Some(egui::text::CCursorRange::one(end)));
            state.store(ui.ctx(), field.id);
        }
        self.needs_focus = ui.is_sizing_pass();
        if let Some(fault) = &self.fault {
            ui.colored_label(theme::BAD, fault);
        }
    }

    /// As a shell would take it: without its quotes, and with `~` for the home folder.
    fn path(&self) -> PathBuf {
        let text = self.text.trim().trim_matches(['"', '\'']);
        match text.strip_prefix("~/").zip(directories::BaseDirs::new()) {
            Some((rest, folders)) => folders.home_dir().join(rest),
            None => PathBuf::from(text),
        }
    }
}

impl Purpose {
    /// The name and the endings of the one kind of file that it opens.
    fn only_kind(&self) -> Option<(&'static str, Vec<&'static str>)> {
        match self {
            Self::OpenPoints | Self::OpenLog => Some(("Tables", vec!["csv", "tsv", "txt"])),
            Self::OpenTyre(..) => Some(("Tyres", vec!["tir"])),
            Self::OpenTrailer | Self::DriveLike => {
                Some(("Vehicles", GameEngine::formats().map(|format| format.about().endings[0]).collect()))
            }
            _ => None,
        }
    }

    fn is_folder(&self) -> bool {
        matches!(self, Self::Folder | Self::Base)
    }

    fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a vehicle or a recorded drive",
            Self::ImportModel => "Import a glTF model",
            Self::OpenLevel => "Open a glTF level",
            Self::OpenPoints => "Open a table of points",
            Self::OpenTyre(..) => "Open a tyre file",
            Self::OpenTrailer => "Open a vehicle to tow",
            Self::OpenLog => "Open a game's log",
            Self::Folder => "Choose a folder of vehicles",
            Self::Base => "Choose a base game's folder",
            Self::DriveLike => "Open a vehicle to drive like",
            Self::ExportFleet(_) => "Export the table",
            Self::Save(..) => "Save the vehicle",
            Self::SaveDrive => "Save the recorded drive",
            Self::Export(..) => "Export the vehicle",
            Self::ExportTable(_) => "Export the telemetry",
            Self::ExportPicture(_) => "Export the picture",
        }
    }
}

impl State {
    pub(super) fn open_dialog(&mut self, dialog: impl FnMut(&mut Self) -> bool + 'static) {
        self.dialog = Some(Box::new(dialog));
    }

    pub(super) fn ask_for_typed_path(&mut self, purpose: Purpose) {
        let text = self.suggested_path(&purpose).display().to_string();
        let mut typed = TypedPath { purpose, text, fault: None, needs_focus: true, is_new: true };
        self.open_dialog(move |state| state.ask_to_type(&mut typed));
    }

    pub(super) fn ask_for_path(&mut self, purpose: Purpose) {
        let Some(dialog) = self.system_dialog.clone() else { return self.ask_for_typed_path(purpose) };
        let start = self.suggested_path(&purpose);
        let dialog = dialog.set_title(purpose.title());
        let context = self.context.clone();
        let (sender, receiver) = mpsc::channel();
        let asked = Instant::now();
        let answer = move |files: Vec<rfd::FileHandle>| {
            _ = sender.send((files.iter().map(|file| file.path().to_owned()).collect(), asked.elapsed()));
            context.request_repaint();
        };
        // The dialog is made on this thread, as macOS requires, and waited for on another, so that driving goes on.
        match (self.ending(&purpose), start.parent().zip(start.file_name())) {
            (Some(ending), Some((folder, name))) => {
                let chosen = dialog
                    .add_filter(ending, &[ending])
                    .set_directory(folder)
                    .set_file_name(name.to_string_lossy())
                    .save_file();
                std::thread::spawn(move || answer(pollster::block_on(chosen).into_iter().collect()));
            }
            _ if let Some((kind, endings)) = purpose.only_kind() => {
                let dialog = dialog.add_filter(kind, &endings).add_filter("All files", &["*"]);
                let chosen = dialog.set_directory(&start).pick_file();
                std::thread::spawn(move || answer(pollster::block_on(chosen).into_iter().collect()));
            }
            _ if purpose.is_folder() => {
                let chosen = dialog.set_directory(&start).pick_folder();
                std::thread::spawn(move || answer(pollster::block_on(chosen).into_iter().collect()));
            }
            _ => {
                let vehicles = GameEngine::formats()
                    .map(|format| format.about().endings[0])
                    .chain([Recording::EXTENSION])
                    .filter(|_| purpose == Purpose::Open);
                let endings: Vec<&str> = vehicles.chain(import::ENDINGS).collect();
                let chosen = dialog
                    .add_filter(if purpose == Purpose::Open { "Vehicles, drives and models" } else { "glTF" }, &endings)
                    .add_filter("All files", &["*"])
                    .set_directory(&start)
                    .pick_files();
                std::thread::spawn(move || answer(pollster::block_on(chosen).unwrap_or_default()));
            }
        }
        self.open_dialog(move |state| {
            receiver.try_recv().map(|(files, took)| state.chosen(&purpose, files, took)).is_ok()
        });
    }

    pub(super) fn show_dialog(&mut self) {
        let Some(mut dialog) = self.dialog.take() else { return };
        if dialog(self) {
            self.look_for_outside_changes();
        } else {
            self.dialog.get_or_insert(dialog);
        }
    }

    fn ask_to_replace(&mut self, purpose: &Purpose, file: &std::path::Path) -> bool {
        let text = format!("{} already exists.", file.display());
        let answer = ask(&self.context, "Replace the file?", &["Replace", "Cancel"], |ui| _ = ui.label(text));
        if answer == Some("Replace")
            && let Err(error) = self.use_path(purpose, file)
        {
            self.notices.failure(&error);
        }
        answer.is_some()
    }

    pub(super) fn ask_to_save(&mut self, id: Id, after: After) -> bool {
        let title = format!("Save the changes to {}?", self.garage.title_of(id));
        let text = "They are lost if you don't.";
        let answer = ask(&self.context, &title, &["Save", "Don't save", "Cancel"], |ui| _ = ui.label(text));
        match answer {
            Some("Save") => self.save(id, after),
            Some("Don't save") => self.go_on(id, after),
            _ => {}
        }
        answer.is_some()
    }

    fn chosen(&mut self, purpose: &Purpose, files: Vec<PathBuf>, took: Duration) {
        if files.is_empty() && took < TOO_QUICK {
            self.ask_for_typed_path(purpose.clone());
        }
        for file in files {
            if let Err(error) = self.use_path(purpose, &file) {
                self.notices.failure(&error);
            }
        }
    }

    fn ask_to_type(&mut self, typed: &mut TypedPath) -> bool {
        let ending = self.ending(&typed.purpose);
        let answers = [if ending.is_some() { "Save" } else { "Open" }, "Cancel"];
        match ask(&self.context, typed.purpose.title(), &answers, |ui| typed.show(ui)) {
            None => return false,
            Some("Cancel") => return true,
            Some(_) => typed.needs_focus = true,
        }
        let mut file = typed.path();
        if file.as_os_str().is_empty() || file.is_dir() && !typed.purpose.is_folder() {
            typed.fault = Some("Add the file's name.".to_owned());
            return false;
        }
        if let Some(ending) = ending {
            if file.extension().is_none() {
                file.set_extension(ending);
            }
            if file.is_file() {
                let purpose = typed.purpose.clone();
                self.open_dialog(move |state| state.ask_to_replace(&purpose, &file));
                return true;
            }
        }
        typed.fault = self.use_path(&typed.purpose, &file).err().map(|error| notices::summary(&error));
        typed.fault.is_none()
    }
}
