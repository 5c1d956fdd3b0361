//! The shaker's figures, which are kept up with each running vehicle's tune on another thread.

use std::{sync::Arc, time::Duration};

use super::figures::Subject;
use crate::{
    editor::{chart::Figure, job::Job},
    lab::{
        bench::{
            Manoeuvre,
            shaker::{self, Response},
        },
        curves::Plot,
        session::{Id, Session},
    },
    model::Blueprint,
};

#[derive(Default)]
pub struct Shaker {
    known: Vec<Shaken>,
    job: Option<Job<Shaken>>,
}

struct Shaken {
    id: Id,
    tune: Arc<Blueprint>,
    /// Empty if it cannot stand on the posts.
    responses: Vec<Response>,
}

impl Shaker {
    /// The last that is known, which may be of a tune just before.
    pub fn of(&self, id: Id) -> Option<&[Response]> {
        self.known.iter().find(|shaken| shaken.id == id).map(|shaken| &shaken.responses[..])
    }

    pub fn follow(&mut self, context: &egui::Context, session: &Session) {
        if let Some(done) = self.job.as_ref().and_then(Job::take) {
            self.known.retain(|old| old.id != done.id && session.entrants().iter().any(|entrant| entrant.id == old.id));
            self.known.push(done);
            self.job = None;
        }
        let mut tunes =
            session.entrants().iter().map(|entrant| (entrant.id, entrant.run.world().vehicle().blueprint()));
        let stale =
            tunes.find(|(id, tune)| !self.known.iter().any(|known| known.id == *id && Arc::ptr_eq(&known.tune, tune)));
        if let Some((id, tune)) = stale.filter(|_| self.job.is_none()) {
            let tune = tune.clone();
            self.job = Some(Job::start(move |progress| {
                let applies = Manoeuvre::named("shaker").is_some_and(|manoeuvre| manoeuvre.applies(&tune));
                let responses = applies.then(|| shaker::responses(&tune, &progress.cancelled)).flatten();
                Some(Shaken { id, tune, responses: responses.unwrap_or_default() })
            }));
        }
        if self.job.is_some() {
            context.request_repaint_after(Duration::from_millis(100));
        }
    }
}

fn figure(title: &'static str, unit: &'static str, subjects: &[Subject]) -> Figure {
    let mut figure = Figure::new(title, unit, ("Frequency", "Hz"));
    figure.include.push([0.0, 0.0]);
    match subjects[0].shaken {
        None => "Shaking…",
        Some([]) => "It cannot stand on the posts",
        Some(_) => "",
    }
    .clone_into(&mut figure.note);
    figure
}

fn draw(
    figure: &mut Figure,
    (name, colour): (String, egui::Color32),
    all: &[Response],
    height: impl Fn(&Response) -> f32,
) {
    let points: Vec<[f64; 2]> = all.iter().map(|response| [response.hertz.into(), height(response).into()]).collect();
    figure.peaks.extend(points.iter().max_by(|a, b| a[1].total_cmp(&b[1])).map(|&peak| (peak, colour)));
    let stroke = figure.line(name, points, colour);
    stroke.width = 2.0;
    stroke.listed = true;
}

pub fn body(subjects: &[Subject]) -> Figure {
    let mut figure = figure("Shaker: body", "motion over the posts'", subjects);
    for subject in subjects {
        draw(&mut figure, (subject.named("Body"), subject.colour), subject.shaken.unwrap_or_default(), |it| it.body);
    }
    figure
}

pub fn loads(subjects: &[Subject]) -> Figure {
    let mut figure = figure("Shaker: tyre load", "± %", subjects);
    for subject in subjects {
        let all = subject.shaken.unwrap_or_default();
        for axle in 0..all.first().map_or(0, |response| response.loads.len()) {
            draw(&mut figure, subject.line_of(Plot::Spring, axle), all, |it| it.loads[axle]);
        }
    }
    figure
}
