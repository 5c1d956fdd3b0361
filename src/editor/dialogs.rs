//! Questions to the user: which file, and what to do about edits that are not saved.

use std::{
    ops::RangeInclusive,
    path::PathBuf,
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use egui::{Key, RichText, Ui};

use super::{
    State,
    changes::Changes,
    exporting::Exporting,
    files::After,
    import::{self, Import},
    notices,
    outside::{Conflict, Overwrite},
    palette::Palette,
    proposal::Proposal,
    recovery::Lost,
    theme, widgets,
};
use crate::{
    document::Edit,
    engines::export::Destination,
    lab::{recording::Recording, session::Id},
    model::{Path, law::GameEngine},
};

/// No person dismisses a dialog this quickly. A missing one and a dismissed one cannot otherwise be told apart.
const TOO_QUICK: Duration = Duration::from_millis(600);

/// What a path is wanted for.
#[derive(Debug, Clone, PartialEq)]
pub enum Purpose {
    Open,
    ImportModel,
    OpenLevel,
    /// The folder whose vehicles the garage lists.
    Folder,
    Save(Id, After),
    SaveDrive,
    /// The driven vehicle, for a game that steps at this rate.
    Export(&'static Destination, f32),
    /// The telemetry within this span of time.
    ExportTable(RangeInclusive<f64>),
    ExportPicture(Arc<egui::ColorImage>),
}

pub enum Dialog {
    /// The system's own dialog is open. It answers with the files chosen and how long it took.
    System(Purpose, mpsc::Receiver<(Vec<PathBuf>, Duration)>),
    Typed(TypedPath),
    Replace {
        purpose: Purpose,
        file: PathBuf,
    },
    Unsaved(Id, After),
    Conflict(Conflict),
    Overwrite(Overwrite),
    Shortcuts,
    Palette(Palette),
    Recover(Lost),
    Import(Box<Import>),
    Changes(Changes),
    Fix(Proposal),
    Export(Exporting),
    /// An edit that waits to hear whether this template is to change.
    Template(String, Path, Edit),
}

/// A path that is being typed, where there is no system dialog or the user would rather type.
pub struct TypedPath {
    purpose: Purpose,
    text: String,
    fault: Option<String>,
    needs_focus: bool,
}

impl TypedPath {
    fn show(&mut self, ui: &mut Ui) {
        let field = egui::TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY).margin(6);
        let field = ui.add(field).accessible_name("Path");
        if self.needs_focus {
            field.request_focus();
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

impl Dialog {
    pub fn typed(purpose: Purpose, start: PathBuf) -> Self {
        Self::Typed(TypedPath { purpose, text: start.display().to_string(), fault: None, needs_focus: true })
    }
}

impl Purpose {
    fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a vehicle or a recorded drive",
            Self::ImportModel => "Import a glTF model",
            Self::OpenLevel => "Open a glTF level",
            Self::Folder => "Choose a folder of vehicles",
            Self::Save(..) => "Save the vehicle",
            Self::SaveDrive => "Save the recorded drive",
            Self::Export(..) => "Export the vehicle",
            Self::ExportTable(_) => "Export the telemetry",
            Self::ExportPicture(_) => "Export the picture",
        }
    }
}

/// Shows a question, and gives the answer that was chosen. The first is the default, and Escape gives the last.
pub(super) fn ask(
    context: &egui::Context,
    title: &str,
    answers: &[&'static str],
    body: impl FnOnce(&mut Ui),
) -> Option<&'static str> {
    let modal = egui::Modal::new(egui::Id::unique("dialog")).frame(egui::Frame::window(&context.global_style())).show(
        context,
        |ui| {
            ui.set_width(440.0);
            ui.label(RichText::new(title).font(theme::bold(14.0)).color(theme::STRONG));
            ui.add_space(6.0);
            body(ui);
            ui.add_space(12.0);
            let buttons = |ui: &mut Ui| {
                let mut clicked = None;
                for (index, &answer) in answers.iter().enumerate().rev() {
                    if ui.add(egui::Button::new(answer).selected(index == 0).min_size(egui::vec2(76.0, 24.0))).clicked()
                    {
                        clicked = Some(answer);
                    }
                }
                clicked
            };
            ui.horizontal(|ui| widgets::at_right(ui, buttons)).inner
        },
    );
    let pressed = |key| context.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key));
    modal
        .inner
        .or(answers.first().copied().filter(|_| pressed(Key::Enter)))
        .or(answers.last().copied().filter(|_| pressed(Key::Escape)))
}

impl State {
    pub(super) fn ask_for_path(&mut self, purpose: Purpose) {
        let start = self.suggested_path(&purpose);
        if !self.system_dialogs {
            self.dialog = Some(Dialog::typed(purpose, start));
            return;
        }
        let (dialog, context) = (rfd::AsyncFileDialog::new().set_title(purpose.title()), self.context.clone());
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
            _ if purpose == Purpose::Folder => {
                let chosen = dialog.set_directory(&start).pick_folder();
                std::thread::spawn(move || answer(pollster::block_on(chosen).into_iter().collect()));
            }
            _ => {
                let vehicles = GameEngine::formats()
                    .map(|format| format.extension())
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
        self.dialog = Some(Dialog::System(purpose, receiver));
    }

    /// Each kind of dialog is shown by a method that gives whether it is done with.
    pub(super) fn show_dialog(&mut self) {
        let (context, Some(mut dialog)) = (&self.context.clone(), self.dialog.take()) else { return };
        let answered = match &mut dialog {
            Dialog::System(purpose, receiver) => {
                receiver.try_recv().map(|(files, took)| self.chosen(purpose, files, took)).is_ok()
            }
            Dialog::Typed(typed) => self.ask_to_type(typed),
            Dialog::Replace { purpose, file } => self.ask_to_replace(purpose, file),
            Dialog::Unsaved(id, after) => self.ask_to_save(*id, *after),
            Dialog::Conflict(conflict) => self.ask_about_conflict(conflict),
            Dialog::Overwrite(overwrite) => self.ask_to_overwrite(overwrite),
            Dialog::Import(import) => self.import(import),
            Dialog::Fix(fix) => self.ask_about_fix(fix),
            Dialog::Export(stage) => self.export(stage),
            Dialog::Changes(changes) => self.show_changes(changes),
            Dialog::Template(template, path, edit) => self.ask_about_template(template, path, edit),
            Dialog::Shortcuts => {
                ask(context, "Keys and gamepad", &["Close"], |ui| self.settings.bindings.show(ui)).is_some()
            }
            Dialog::Palette(palette) => self.show_palette(palette),
            Dialog::Recover(lost) => self.offer_recovery(lost),
        };
        if answered {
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

    fn ask_to_save(&mut self, id: Id, after: After) -> bool {
        let title = format!("Save the changes to {}?", self.name_of(id));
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
            self.dialog = Some(Dialog::typed(purpose.clone(), self.suggested_path(purpose)));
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
        if file.as_os_str().is_empty() || file.is_dir() && typed.purpose != Purpose::Folder {
            typed.fault = Some("Add the file's name.".to_owned());
            return false;
        }
        if let Some(ending) = ending {
            if file.extension().is_none() {
                file.set_extension(ending);
            }
            if file.is_file() {
                self.dialog = Some(Dialog::Replace { purpose: typed.purpose.clone(), file });
                return true;
            }
        }
        typed.fault = self.use_path(&typed.purpose, &file).err().map(|error| notices::summary(&error));
        typed.fault.is_none()
    }
}
