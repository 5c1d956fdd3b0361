//! The docked panels.

use std::collections::HashSet;

use egui::{Color32, Stroke, Ui, Visuals};
use egui_tiles::{
    Behavior, Container, Linear, LinearDir, SimplificationOptions, TabState, Tile, TileId, Tiles, Tree, UiResponse,
};

use super::{
    State,
    gun::Gun,
    pane::Pane,
    panels::{
        self,
        compare::Comparison,
        inspector::Inspector,
        plots::telemetry::Plots,
        study::Study,
        viewport::{Extras, Viewports},
    },
    theme,
    view::View,
};

/// What each panel keeps for itself.
pub struct Panels {
    pub viewports: Viewports,
    pub inspector: Inspector,
    pub plots: Plots,
    pub comparison: Comparison,
    pub gun: Gun,
    pub study: Study,
}

impl Panels {
    pub fn new(graphics: Option<eframe::egui_wgpu::RenderState>) -> Self {
        Self {
            viewports: Viewports::new(graphics),
            inspector: Inspector::default(),
            plots: Plots::default(),
            comparison: Comparison::default(),
            gun: Gun::default(),
            study: Study::default(),
        }
    }
}

pub fn standard() -> Tree<Pane> {
    let mut tiles = Tiles::default();
    let mut tabs = |panes: &[Pane]| {
        let children = panes.iter().map(|&pane| tiles.insert_pane(pane)).collect();
        tiles.insert_tab_tile(children)
    };
    let left = [(tabs(&[Pane::Garage]), 0.36), (tabs(&[Pane::Components]), 0.45), (tabs(&[Pane::Problems]), 0.19)];
    let middle = [
        (tabs(&[Pane::Viewport]), 0.58),
        (tabs(&[Pane::Telemetry, Pane::Curves, Pane::Bench, Pane::Study, Pane::Compare, Pane::Damage]), 0.42),
    ];
    let right = tabs(&[Pane::Inspector]);
    let mut line = |direction, children: &[(TileId, f32)]| {
        let mut line = Linear::new(direction, children.iter().map(|child| child.0).collect());
        children.iter().for_each(|&(child, share)| line.shares.set_share(child, share));
        tiles.insert_container(line)
    };
    let columns =
        [(line(LinearDir::Vertical, &left), 0.168), (line(LinearDir::Vertical, &middle), 0.556), (right, 0.276)];
    let root = line(LinearDir::Horizontal, &columns);
    Tree::new(egui::Id::unique("panels"), root, tiles)
}

/// Whether a remembered layout shows every panel once, with room for each.
pub fn is_whole(tree: &Tree<Pane>) -> bool {
    let (mut open, mut seen) = (Vec::from_iter(tree.root()), HashSet::new());
    while let Some(id) = open.pop() {
        let Some(tile) = tree.tiles.get(id).filter(|_| seen.insert(id)) else { return false };
        let Tile::Container(container) = tile else { continue };
        let shares: Vec<f32> = match container {
            Container::Linear(line) => line.shares.iter().map(|(_, share)| *share).collect(),
            Container::Grid(grid) => [&grid.col_shares[..], &grid.row_shares].concat(),
            Container::Tabs(_) => Vec::new(),
        };
        if !shares.iter().all(|share| share.is_finite() && *share > 0.0) {
            return false;
        }
        open.extend(container.children());
    }
    Pane::ALL.iter().all(|pane| tree.tiles.find_pane(pane).is_some_and(|id| seen.contains(&id)))
}

pub fn bring_forward(tree: &mut Tree<Pane>, pane: Pane) {
    tree.make_active(|_, tile| matches!(tile, Tile::Pane(other) if *other == pane));
}

impl Behavior<Pane> for State {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        ui.painter().rect_filled(ui.max_rect(), 0, theme::PANEL);
        let margin = if *pane == Pane::Viewport { 0.0 } else { 6.0 };
        ui.shrink_clip_rect(ui.max_rect());
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(ui.max_rect().shrink(margin)));
        let Self { garage, sandbox, bench, settings, commands, panels: own, notices, times, .. } = self;
        let view = &mut View { garage, sandbox, bench, settings, commands };
        let document = &garage.driven().document;
        match pane {
            Pane::Garage => panels::garage::show(ui, garage, &settings.bindings, commands),
            Pane::Components => panels::components::show(ui, document, own.inspector.selection(document), commands),
            Pane::Problems => panels::problems::show(ui, garage.driven(), commands),
            Pane::Viewport => {
                let selected = own.inspector.shows_handles.then(|| own.inspector.selection(document));
                let extras = Extras { gun: &own.gun, selected, times, is_under_a_notice: notices.is_showing() };
                panels::viewport::show(ui, view, &mut own.viewports, &extras);
            }
            Pane::Telemetry => panels::plots::telemetry::show(ui, view, &mut own.plots),
            Pane::Curves => panels::plots::curves::show(ui, view, &mut own.plots.hidden_wheels),
            Pane::Bench => panels::bench::show(ui, view),
            Pane::Study => panels::study::show(ui, view, &mut own.study),
            Pane::Compare => panels::compare::show(ui, view, &mut own.comparison),
            Pane::Damage => panels::damage::show(ui, view, &mut own.gun),
            Pane::Inspector => panels::inspector::show(ui, view, &mut own.inspector),
        }
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> egui::WidgetText {
        let entry = self.garage.driven();
        let warnings =
            entry.document.problems().iter().filter(|problem| problem.severity != crate::model::Severity::Note);
        match (pane, warnings.count() + entry.findings.len()) {
            (Pane::Problems, count @ 1..) => {
                egui::RichText::new(format!("Problems ({count})")).color(theme::CHANGED).into()
            }
            _ => pane.title().into(),
        }
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..SimplificationOptions::default() }
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        24.0
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        2.0
    }

    fn min_size(&self) -> f32 {
        90.0
    }

    fn tab_title_spacing(&self, _: &Visuals) -> f32 {
        11.0
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        theme::WELL
    }

    fn tab_bg_color(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, state: &TabState) -> Color32 {
        if state.active { theme::PANEL } else { Color32::TRANSPARENT }
    }

    fn tab_text_color(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, state: &TabState) -> Color32 {
        if state.active { theme::STRONG } else { theme::WEAK }
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn resize_stroke(&self, _: &egui::Style, state: egui_tiles::ResizeState) -> Stroke {
        Stroke::new(2.0, if state == egui_tiles::ResizeState::Idle { theme::BACKDROP } else { theme::ACCENT })
    }
}
