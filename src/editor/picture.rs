//! A panel as a PNG file.

use std::{
    path::Path,
    sync::{Arc, mpsc},
};

use egui::{ColorImage, Rect};
use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};

use crate::{Error, document::storage};

/// Takes pictures of parts of the window.
#[derive(Default)]
pub struct Camera {
    /// What to take, and the frames to wait first, so that the menu that asked for it has gone.
    wanted: Option<(Rect, u32)>,
    coming: Option<mpsc::Receiver<Arc<ColorImage>>>,
}

impl Camera {
    pub fn request(&mut self, rect: Rect) {
        self.wanted = Some((rect, 3));
    }

    /// Call on every frame. Gives the picture when it is ready.
    pub fn poll(&mut self, context: &egui::Context) -> Option<Arc<ColorImage>> {
        if let Some((_, frames)) = &mut self.wanted {
            *frames -= 1;
            context.request_repaint();
        }
        if let Some((rect, _)) = self.wanted.take_if(|wanted| wanted.1 == 0) {
            let ((sender, receiver), scale, waker) = (mpsc::channel(), context.pixels_per_point(), context.clone());
            context.request_screenshot(move |window| {
                let whole = Rect::from_min_size(
                    egui::Pos2::ZERO,
                    egui::vec2(window.width() as f32, window.height() as f32) / scale,
                );
                _ = sender.send(Arc::new(window.region(&rect.intersect(whole), Some(scale))));
                waker.request_repaint();
            });
            self.coming = Some(receiver);
        }
        self.coming.as_ref()?.try_recv().ok()
    }
}

pub fn write(file: &Path, picture: &ColorImage) -> Result<(), Error> {
    let mut bytes = Vec::new();
    let pixels: Vec<u8> = picture.pixels.iter().flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()]).collect();
    PngEncoder::new(&mut bytes)
        .write_image(&pixels, picture.width() as u32, picture.height() as u32, ExtendedColorType::Rgb8)
        .map_err(|cause| Error::io(file, "write it", cause))?;
    storage::write_atomically(file, &bytes).map(drop).map_err(|cause| Error::io(file, "write it", cause))
}
