//! Small pictures of vehicles, drawn when they are first seen.

use std::{collections::HashMap, sync::Arc};

use egui::{Rect, Ui};

use crate::{
    editor::{
        canvas::{Canvas, Graphics},
        garage::Garage,
        theme,
    },
    lab::session::Id,
    model::Blueprint,
};

const PIXELS: egui::Vec2 = egui::vec2(208.0, 116.0);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    Preset(&'static str),
    Open(Id),
}

#[derive(Default)]
pub struct Thumbnails {
    drawn: HashMap<Subject, (Arc<Blueprint>, Canvas)>,
    /// The frame in which one was last drawn. One a frame keeps the driving smooth.
    busy: Option<u64>,
}

impl Thumbnails {
    pub fn forget_closed(&mut self, garage: &Garage) {
        self.drawn.retain(|subject, _| !matches!(*subject, Subject::Open(id) if garage.get(id).is_none()));
    }

    pub fn paint(
        &mut self,
        ui: &Ui,
        graphics: &mut Graphics,
        rect: Rect,
        subject: Subject,
        blueprint: &Arc<Blueprint>,
    ) {
        if !ui.is_rect_visible(rect) {
            return;
        }
        let is_stale = self.drawn.get(&subject).is_none_or(|drawn| !Arc::ptr_eq(&drawn.0, blueprint));
        if is_stale && graphics.is_present() && !ui.input(|input| input.pointer.any_down()) {
            let frame = Some(ui.ctx().cumulative_frame_nr());
            if std::mem::replace(&mut self.busy, frame) != frame {
                self.drawn.insert(subject, (blueprint.clone(), graphics.thumbnail(PIXELS, blueprint.clone())));
            }
            ui.ctx().request_repaint();
        }
        ui.painter().rect_filled(rect, 3, theme::WELL);
        self.drawn.get(&subject).into_iter().for_each(|drawn| drawn.1.paint(ui, rect, 3));
    }
}
