//! Sweep and tune: what moves a result, results over a range of values, and the tune that meets some targets.

mod results;

use std::sync::Arc;

use egui::Ui;

use self::results::Found;
use crate::{
    Document,
    editor::{
        commands::{Command, Purpose, Spawn},
        garage::Garage,
        job::Job,
        names, theme,
        view::View,
        widgets::{self, Icon},
    },
    lab::{
        bench::Metric,
        session::Id,
        study::{
            Knob, Progress, imitation, influence, metrics_of, sweep,
            tuner::{self, Bound, Target},
        },
    },
    model::Blueprint,
};

const FORM_WIDTH: f32 = 300.0;
/// The property menu lists no more than this many.
const MAX_LISTED: usize = 40;
const MAX_SET_ASIDE: usize = 8;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Mode {
    #[default]
    Influence,
    Sweep,
    Targets,
}

#[derive(Default)]
pub struct Study {
    mode: Mode,
    /// The vehicle that the rest is about.
    vehicle: Option<Id>,
    metric: Option<Metric>,
    knobs: Vec<Knob>,
    targets: Vec<Target>,
    search: String,
    offers: Option<Offers>,
    job: Option<Job<Found>>,
    found: Option<Found>,
    /// The tune that was studied.
    of: Option<Arc<Blueprint>>,
    /// Whether to start as soon as the panel is shown.
    due: bool,
    /// Those of the vehicles that were driven before, the latest first.
    set_aside: Vec<Study>,
}

/// What the property menu lists, by name, and the tune that it was worked out for.
struct Offers {
    tune: Arc<Blueprint>,
    knobs: Vec<(String, Knob)>,
}

impl Offers {
    fn of(document: &Document) -> Self {
        let knobs = Knob::all(document).into_iter().map(|knob| (names::trail(document, &knob.path), knob));
        Self { tune: document.blueprint().clone(), knobs: knobs.collect() }
    }
}

impl Study {
    fn follow(&mut self, vehicle: Id) {
        if self.vehicle != Some(vehicle) {
            let mut others = std::mem::take(&mut self.set_aside);
            let earlier = others.extract_if(.., |other| other.vehicle == Some(vehicle)).next();
            let next = earlier.unwrap_or_else(|| Self { mode: self.mode, vehicle: Some(vehicle), ..Self::default() });
            others.insert(0, std::mem::replace(self, next));
            others.truncate(MAX_SET_ASIDE);
            self.set_aside = others;
        }
    }

    pub fn explain(&mut self, vehicle: Id, metric: Metric) {
        self.follow(vehicle);
        (self.mode, self.metric, self.due) = (Mode::Influence, Some(metric), true);
    }

    pub fn vary(&mut self, vehicle: Id, knob: Knob) {
        self.follow(vehicle);
        if self.mode == Mode::Influence {
            self.mode = Mode::Sweep;
        }
        knob.add_to(&mut self.knobs);
    }

    /// Takes the results of `other` as targets, finds the numbers that move them, and tunes.
    pub fn imitate(&mut self, vehicle: Id, document: &Document, other: Arc<Blueprint>) {
        self.follow(vehicle);
        self.mode = Mode::Targets;
        self.found = None;
        self.of = Some(document.blueprint().clone());
        self.targets.clear();
        self.knobs.clear();
        let document = document.clone();
        self.job = Some(Job::start(move |progress| {
            let targets = imitation::targets(document.blueprint(), &other, &[], progress)?;
            let (knobs, trial) = imitation::tune(&document, &targets, progress)?;
            Some(Found::Tune(knobs, targets, trial))
        }));
    }

    fn lacks(&self) -> Option<&'static str> {
        match self.mode {
            Mode::Sweep if !(1..=2).contains(&self.knobs.len()) => Some("Choose one property to sweep, or two."),
            Mode::Targets if self.targets.is_empty() => Some(
                "Add the results that you want and the properties that may change, or choose a vehicle to drive like.",
            ),
            Mode::Targets if self.knobs.is_empty() => Some("Add the properties that may change."),
            _ => None,
        }
    }

    fn start(&mut self, document: &Document, metric: Metric) {
        // They may have been edited since they were chosen.
        self.knobs.retain_mut(|knob| {
            let Some(value) = knob.path.get(document.values()).and_then(|value| value.as_f64()) else { return false };
            knob.value = value;
            true
        });
        Knob::drop_aliases(&mut self.knobs, document);
        let (mode, document, knobs, targets) = (self.mode, document.clone(), self.knobs.clone(), self.targets.clone());
        (self.found, self.of) = (None, Some(document.blueprint().clone()));
        let work = move |progress: &Progress| match mode {
            Mode::Influence => influence::of(&document, metric, progress).map(|found| Found::Influence(metric, found)),
            Mode::Sweep => {
                let (steps, metrics) =
                    (if knobs.len() == 1 { 15 } else { 7 }, results::measured_with(document.blueprint(), metric));
                sweep::run(&document, &knobs, steps, &metrics, progress).map(|points| Found::Sweep {
                    knobs,
                    steps,
                    metrics,
                    points,
                })
            }
            Mode::Targets => {
                tuner::tune(&document, &knobs, &targets, progress).map(|trial| Found::Tune(knobs, targets, trial))
            }
        };
        self.job = self.lacks().is_none().then(|| Job::start(work));
    }

    fn knob_rows(&mut self, ui: &mut Ui, document: &Document) {
        widgets::caption(ui, if self.mode == Mode::Sweep { "Sweep, from and to" } else { "May change, from and to" });
        self.knobs.retain_mut(|knob| {
            let speed = (knob.high - knob.low).abs().max(1e-3) / 200.0;
            row(ui, &results::axis(document, knob), &format!("Stop varying {}", knob.path), |ui| {
                for (bound, name) in [(&mut knob.high, "Most"), (&mut knob.low, "Least")] {
                    let field =
                        widgets::number(ui, bound).speed(speed).custom_formatter(|value, _| widgets::figures(value, 4));
                    ui.add_sized([52.0, 18.0], field)
                        .accessible_name(format!("{name} {}", knob.path))
                        .on_hover_text(format!("{name}, in {}", knob.unit));
                }
            })
        });
        widgets::menu(ui, Icon::Plus, "Property", "Add a property", |ui| self.property_menu(ui, document));
    }

    fn property_menu(&mut self, ui: &mut Ui, document: &Document) {
        let field = ui
            .add(egui::TextEdit::singleline(&mut self.search).hint_text("Search"))
            .accessible_name("Search for a property");
        let mut takes_first = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        self.offers.take_if(|offers| !Arc::ptr_eq(&offers.tune, document.blueprint()));
        let offers = self.offers.get_or_insert_with(|| Offers::of(document));
        let search = self.search.to_lowercase();
        let found = offers.knobs.iter().filter(|(name, _)| names::has_words(name, &search));
        egui::ScrollArea::vertical().max_height(220.0).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for (name, knob) in found.take(MAX_LISTED) {
                if widgets::option(ui, false, name) || std::mem::take(&mut takes_first) && !search.is_empty() {
                    knob.clone().add_to(&mut self.knobs);
                    self.search.clear();
                }
            }
        });
    }

    fn target_rows(&mut self, ui: &mut Ui, metrics: &[Metric], present: impl Fn(Metric) -> Option<f32>) {
        widgets::caption(ui, "Targets");
        self.targets.retain_mut(|Target { metric, bound, value }| {
            row(ui, metric.label, &format!("Drop the target {}", metric.label), |ui| {
                let field = widgets::number(ui, value)
                    .speed(metric.resolution())
                    .max_decimals(metric.decimals)
                    .suffix(format!(" {}", metric.unit));
                if *bound != Bound::Never {
                    ui.add_sized([78.0, 18.0], field).accessible_name(format!("Target for {}", metric.label));
                }
                let menu = ui.menu_button(bound.sign(), |ui| {
                    for &other in Bound::for_metric(*metric) {
                        if widgets::option(
                            ui,
                            other == *bound,
                            ["Equal to", "At most", "At least", "Never"][other as usize],
                        ) {
                            *bound = other;
                        }
                    }
                });
                menu.response.accessible_name(format!("Bound for {}", metric.label));
            })
        });
        let unused: Vec<_> = metrics
            .iter()
            .copied()
            .filter(|&metric| self.targets.iter().all(|target| target.metric != metric))
            .collect();
        let chosen = metric_menu(ui, Icon::Plus, "Target", "Add a target", &unused);
        self.targets.extend(chosen.map(|metric| Target::equal(metric, present(metric).unwrap_or(1.0))));
    }
}

/// A name, some fields, and a button that removes the row. Gives whether it is kept.
fn row(ui: &mut Ui, name: &str, remove: &str, fields: impl FnOnce(&mut Ui)) -> bool {
    let contents = |ui: &mut Ui| {
        let removed = widgets::icon_button(ui, Icon::X, remove, theme::WEAK).clicked();
        fields(ui);
        let (rect, response) =
            ui.allocate_exact_size(egui::vec2(ui.available_width(), theme::ROW), egui::Sense::hover());
        widgets::paint_text(ui, rect, egui::Align::Min, name, theme::plain(11.5), theme::TEXT);
        response.on_hover_text(name);
        !removed
    };
    ui.horizontal(|ui| widgets::at_right(ui, contents)).inner
}

pub(super) fn metric_menu(ui: &mut Ui, icon: Icon, text: &str, name: &str, metrics: &[Metric]) -> Option<Metric> {
    let mut chosen = None;
    widgets::menu(ui, icon, text, name, |ui| {
        egui::ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
            for &metric in metrics {
                if widgets::option(ui, metric.label == text, metric.label) {
                    chosen = Some(metric);
                }
            }
        });
    });
    chosen
}

fn like_menu(ui: &mut Ui, garage: &Garage, commands: &mut Vec<Command>) {
    let others = garage.entries().iter().filter(|entry| entry.id != garage.driven().id);
    let open = others.map(|entry| (entry.title(), Command::DriveLike(Spawn::Open(entry.id))));
    let file = ("A file…".to_owned(), Command::Ask(Purpose::DriveLike));
    let presets = garage.presets.iter().map(|it| (it.title.clone(), Command::DriveLike(Spawn::Preset(it.name))));
    egui::ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
        for (title, command) in open.chain([file]).chain(presets) {
            commands.extend(widgets::option(ui, false, &title).then_some(command));
        }
    });
}

pub fn show(ui: &mut Ui, view: &mut View, study: &mut Study) {
    let View { garage, bench, commands, .. } = view;
    let document = &garage.driven().document;
    study.follow(garage.driven().id);
    if let Some(found) = study.job.as_ref().and_then(Job::take) {
        if let (Found::Tune(knobs, targets, _), true) = (&found, study.targets.is_empty()) {
            study.knobs = knobs.clone();
            study.targets = targets.clone();
        }
        (study.found, study.job) = (Some(found), None);
    }
    let metrics = metrics_of(document.blueprint());
    let usual = metrics.iter().find(|metric| metric.id == "roll_deg_per_g").or(metrics.first());
    let Some(mut metric) = study.metric.filter(|metric| metrics.contains(metric)).or(usual.copied()) else { return };
    ui.horizontal_wrapped(|ui| {
        let modes = [(Mode::Influence, "What moves it"), (Mode::Sweep, "Sweep"), (Mode::Targets, "Meet targets")];
        if widgets::segments(ui, &mut study.mode, &modes) {
            study.job = None;
        }
        if study.mode != Mode::Targets {
            metric = metric_menu(ui, Icon::Gauge, metric.label, "Result", &metrics).unwrap_or(metric);
            study.metric = Some(metric);
        } else {
            widgets::menu(ui, Icon::WandSparkles, "Drive like", "Drive like", |ui| like_menu(ui, garage, commands));
        }
        if let Some(job) = &study.job {
            let cancelled = widgets::button(ui, Icon::Square, "Cancel").clicked();
            job.show(ui);
            if cancelled {
                study.job = None;
            }
        } else {
            study.due |=
                ui.add_enabled_ui(study.lacks().is_none(), |ui| widgets::button(ui, Icon::Play, "Run")).inner.clicked();
        }
    });
    if std::mem::take(&mut study.due) {
        study.start(document, metric);
    }
    let mut room = ui.available_rect_before_wrap();
    if study.mode != Mode::Influence {
        let form = room.with_max_x(room.left() + FORM_WIDTH.min(0.46 * room.width()));
        room.min.x = form.right() + 12.0;
        egui::ScrollArea::vertical().id_salt("form").auto_shrink(false).show(
            &mut ui.new_child(egui::UiBuilder::new().max_rect(form)),
            |ui| {
                ui.spacing_mut().item_spacing = egui::vec2(4.0, 2.0);
                if study.mode == Mode::Targets {
                    study.target_rows(ui, &metrics, |metric| bench.value(document.blueprint(), metric));
                    ui.add_space(4.0);
                }
                study.knob_rows(ui, document);
            },
        );
    }
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(room));
    match study.found.as_ref().filter(|found| found.answers(study.mode, metric)) {
        Some(found) => found.show(ui, document, metric, study.of.as_ref() == Some(document.blueprint()), commands),
        None if study.job.is_some() => widgets::hint(ui, "The bench is running each tune. You can drive meanwhile."),
        None if study.mode == Mode::Influence => widgets::hint(
            ui,
            "Run changes each property a little, runs the bench, and lists those that move this result most.",
        ),
        None => widgets::hint(ui, study.lacks().unwrap_or("Press Run.")),
    }
}
