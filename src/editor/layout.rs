//! The docked panels.

use egui::{Color32, Stroke, Ui, Visuals};
use egui_tiles::{Behavior, SimplificationOptions, TabState, TileId, Tiles, UiResponse};

use super::{
    State,
    canvas::Graphics,
    commands::Command,
    gun::Gun,
    pane::Pane,
    panels::{
        self,
        analysis::Analysis,
        compare::Comparison,
        curves::Curves,
        fleet::Listing,
        inspector::Inspector,
        laps::Laps,
        log::GameLog,
        plots::telemetry::Plots,
        study::Study,
        thumbnails::Thumbnails,
        viewport::{Extras, Viewports},
    },
    theme,
    view::View,
    widgets::{self, Icon},
};

/// What each panel keeps for itself.
pub struct Panels {
    pub graphics: Graphics,
    pub thumbnails: Thumbnails,
    pub viewports: Viewports,
    pub inspector: Inspector,
    pub plots: Plots,
    pub comparison: Comparison,
    pub gun: Gun,
    pub study: Study,
    pub curves: Curves,
    pub laps: Laps,
    pub analysis: Analysis,
    pub log: Option<GameLog>,
    pub listing: Listing,
}

impl Panels {
    pub fn new(graphics: Option<eframe::egui_wgpu::RenderState>) -> Self {
        Self {
            graphics: Graphics::new(graphics),
            thumbnails: Thumbnails::default(),
            viewports: Viewports::default(),
            inspector: Inspector::default(),
            plots: Plots::default(),
            comparison: Comparison::default(),
            gun: Gun::default(),
            study: Study::default(),
            curves: Curves::default(),
            laps: Laps::default(),
            analysis: Analysis::default(),
            log: None,
            listing: Listing::default(),
        }
    }
}

impl State {
    /// One panel in all of the window, under a bar that gives the others back.
    pub(super) fn show_alone(&mut self, ui: &mut Ui, mut pane: Pane) {
        let (bar, rest) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().top() + 24.0);
        ui.painter().rect_filled(bar, 0, theme::WELL);
        let tab = ui.interact(bar, ui.make_persistent_id("alone"), egui::Sense::click());
        widgets::paint_text(
            ui,
            widgets::inset(bar, 11.0, 0.0),
            egui::Align::Min,
            pane.title(),
            theme::plain(12.0),
            theme::STRONG,
        );
        let key = self.settings.bindings.describe(ui.ctx(), &Command::Fill(None)).1;
        let back = widgets::end_button(
            ui,
            widgets::inset(bar, 0.0, 6.0),
            Icon::Minimize2,
            &format!("Show the other panels ({key})"),
            theme::TEXT,
        );
        self.commands.extend((back || tab.double_clicked()).then_some(Command::Fill(None)));
        _ = self.pane_ui(&mut ui.new_child(egui::UiBuilder::new().max_rect(rest)), TileId::from_u64(0), &mut pane);
    }
}

impl Behavior<Pane> for State {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        ui.painter().rect_filled(ui.max_rect(), 0, theme::PANEL);
        let margin = if *pane == Pane::Viewport { 0.0 } else { 6.0 };
        ui.shrink_clip_rect(ui.max_rect());
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(ui.max_rect().shrink(margin)));
        let Self { garage, sandbox, bench, settings, commands, panels: own, notices, times, fleet, .. } = self;
        let view = &mut View { garage, sandbox, bench, settings, commands };
        let document = &garage.driven().document;
        match pane {
            Pane::Garage => panels::garage::show(ui, view, &mut own.graphics, &mut own.thumbnails),
            Pane::Components => panels::components::show(ui, document, own.inspector.selection(document), commands),
            Pane::Problems => panels::problems::show(ui, garage.driven(), commands),
            Pane::Viewport => {
                let selected = own.inspector.shows_handles.then(|| own.inspector.selection(document));
                let extras = Extras { gun: &own.gun, selected, times, is_under_a_notice: notices.is_showing() };
                panels::viewport::show(ui, view, &mut own.viewports, &mut own.graphics, &extras);
            }
            Pane::Telemetry => panels::plots::telemetry::show(ui, view, &mut own.plots),
            Pane::Curves => panels::curves::show(ui, view, &mut own.curves),
            Pane::Laps => panels::laps::show(ui, view, &mut own.laps),
            Pane::Analysis => panels::analysis::show(ui, view, &mut own.analysis, own.plots.second),
            Pane::Log => panels::log::show(ui, view, &mut own.log),
            Pane::Fleet => panels::fleet::show(ui, view, fleet, &mut own.listing),
            Pane::FleetPlot => panels::fleet::plot::show(ui, fleet, &mut own.listing),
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

    fn on_tab_button(&mut self, tiles: &mut Tiles<Pane>, tile: TileId, tab: egui::Response) -> egui::Response {
        self.commands.extend(tab.double_clicked().then(|| Command::Fill(tiles.get_pane(&tile).copied())));
        tab.on_hover_text("Double-click to fill the window")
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
