//! The system's window: opening it, and what is said when it cannot open or its graphics device is lost.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{Arc, OnceLock},
};

use super::welcome;

const ICON: &[u8] = include_bytes!("../../assets/skidpad.png");

/// Why the graphics device was lost, once it has been: its driver was reset or updated, or it was unplugged.
#[derive(Clone, Default)]
pub struct Loss(Arc<OnceLock<String>>);

impl Loss {
    pub fn note(&self, cause: String) {
        _ = self.0.set(cause);
    }

    pub fn has_happened(&self) -> bool {
        self.0.get().is_some()
    }

    fn watch(&self, device: &wgpu::Device) {
        let loss = self.clone();
        device.set_device_lost_callback(move |reason, cause| {
            loss.note(if cause.is_empty() { format!("{reason:?}") } else { cause });
        });
        // eframe panics when it next draws, which says nothing of use.
        let (loss, usual) = (self.clone(), panic::take_hook());
        panic::set_hook(Box::new(move |panic| _ = (!loss.has_happened()).then(|| usual(panic))));
    }
}

/// Returns when the window is closed. Settings are kept under `id`.
pub fn open<A: eframe::App>(
    id: &str,
    make: impl FnOnce(&eframe::CreationContext, Loss) -> Result<A, crate::Error>,
) -> Result<(), String> {
    let window = egui::ViewportBuilder::default()
        .with_app_id(id)
        .with_icon(eframe::icon_data::from_png_bytes(ICON).unwrap_or_default())
        .with_inner_size(welcome::WINDOW)
        .with_min_inner_size([960.0, 560.0]);
    let options = eframe::NativeOptions { viewport: window.with_drag_and_drop(true), ..Default::default() };
    let loss = Loss::default();
    let make = |creation: &eframe::CreationContext| {
        creation.wgpu_render_state.iter().for_each(|graphics| loss.watch(&graphics.device));
        make(creation, loss.clone())
    };
    let run = || eframe::run_native("Skidpad", options, Box::new(|creation| Ok(Box::new(make(creation)?))));
    match (panic::catch_unwind(AssertUnwindSafe(run)), loss.0.get()) {
        (_, Some(cause)) => Err(format!(
            "Skidpad has closed, because the graphics device was lost ({cause}).\n\
             Start it again, and it will offer any edits that were not saved."
        )),
        (Ok(outcome), None) => outcome.map_err(cannot_open),
        (Err(panic), None) => panic::resume_unwind(panic),
    }
}

fn cannot_open(error: eframe::Error) -> String {
    let why = match error {
        eframe::Error::Wgpu(cause) => format!(
            "its graphics did not start ({cause}).\n\
             It needs Vulkan, Metal, DirectX 12 or OpenGL. Set WGPU_BACKEND to vulkan, metal, dx12 or gl to choose one"
        ),
        eframe::Error::Winit(_) | eframe::Error::WinitEventLoop(_) => "there is no display to show it on".into(),
        other => other.to_string(),
    };
    format!(
        "Skidpad cannot open its window, because {why}.\n\
         The subcommands need none: check, get, set, test and the rest. See `skidpad --help`."
    )
}

/// Closes a console that Windows opened only for this program. Gives whether the user is now without one.
///
/// The program is built for the console all the same, so that a shell waits for a subcommand and has its output.
#[cfg(windows)]
#[expect(unsafe_code)]
pub fn leave_console() -> bool {
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
    let mut users = [0; 2];
    // SAFETY: the list is as long as is said, and nothing here keeps a handle of the console.
    unsafe {
        match GetConsoleProcessList(users.as_mut_ptr(), 2) {
            1 => FreeConsole() != 0,
            count => count == 0,
        }
    }
}

#[cfg(not(windows))]
pub fn leave_console() -> bool {
    false
}

/// For a user who has no console to read it in.
pub fn alert(message: &str) {
    rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Skidpad").set_description(message).show();
}
