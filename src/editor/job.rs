//! Long work on another thread, which shows how far it has got and can be called off.

use std::sync::{Arc, atomic::Ordering, mpsc};

use egui::Ui;

use crate::lab::study::Progress;

/// Dropping it calls off the work.
pub struct Job<T> {
    progress: Arc<Progress>,
    result: mpsc::Receiver<T>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(&Progress) -> Option<T> + Send + 'static) -> Self {
        let (progress, (sender, result)) = (Arc::<Progress>::default(), mpsc::channel());
        let shared = progress.clone();
        std::thread::spawn(move || work(&shared).map(|done| sender.send(done).is_ok()));
        Self { progress, result }
    }

    pub fn take(&self) -> Option<T> {
        self.result.try_recv().ok()
    }

    pub fn show(&self, ui: &mut Ui) {
        // A spinner would have the whole window drawn at every frame, and take a core from the work.
        ui.ctx().request_repaint_after(std::time::Duration::from_millis(200));
        match self.progress.tried() {
            (done, Some(total)) => ui.weak(format!("Tunes tried: {done} of {total}")),
            (done, None) => ui.weak(format!("Tunes tried: {done}")),
        };
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancelled.store(true, Ordering::Relaxed);
    }
}
