//! The real window under a fixed load, for `cargo bench --bench frame`.

use std::time::{Duration, Instant};

use eframe::App;

use super::{Editor, commands::Command};
use crate::lab::{driver::Input, session::Pilot};

/// Beside the first preset.
const COMPARED: [&str; 3] = ["hatchback", "sports", "rally"];
const CHANNELS: [&str; 8] = ["travel", "load", "speed", "slip_ratio", "slip_angle", "rpm", "lateral_g", "steer"];
/// For each row: the seconds of driving before it, and how many of them the plots show.
const STAGES: [(f64, f64); 5] = [(10.0, 10.0), (600.0, 10.0), (1800.0, 10.0), (3600.0, 10.0), (3600.0, 600.0)];
/// Each frame is told that this long has passed, however slowly the device draws.
const FRAME: f64 = 1.0 / 60.0;
/// Frames that are left out at the start of a row, and frames that count.
const WARM_UP: usize = 10;
const FRAMES: usize = 100;

struct Benchmark {
    editor: Editor,
    gauges: Gauges,
    /// When the graphics device was ready. Taken once the first frame has been shown.
    started: Option<Instant>,
    clock: f64,
    stage: usize,
    /// Of each frame of this stage.
    work: Vec<Duration>,
    /// The painter's time when the frames that count began.
    painted: Option<Duration>,
}

/// What the benchmark reads, which needs code that this crate forbids.
pub struct Gauges {
    /// The time that the calling thread has spent on a processor.
    pub processor_time: fn() -> Duration,
    /// The bytes that Rust code holds, without those of the graphics driver.
    pub heap: fn() -> usize,
}

/// Prints a table.
///
/// # Errors
/// If the window cannot be opened.
pub fn run(gauges: Gauges) -> Result<(), String> {
    super::window::open("skidpad-benchmark", |creation, _| {
        let started = Some(Instant::now());
        let mut editor = Editor::new(creation, None, Vec::new(), true)?;
        editor.state.settings.channels = CHANNELS.map(str::to_owned).into();
        editor.state.settings.muted = true;
        Ok(Benchmark { editor, gauges, started, clock: 0.0, stage: 0, work: Vec::new(), painted: None })
    })
}

impl Benchmark {
    fn begin(&mut self, ready: Duration) {
        println!("The first frame was shown {:.2} s after the graphics device was ready.\n", ready.as_secs_f64());
        println!(
            "| Driven for | Plots show | A frame, ms | Slowest in ten, ms | Painter, ms | Heap, MB | Private, MB | Resident, MB |\n|---|---|---|---|---|---|---|---|"
        );
        let state = &mut self.editor.state;
        COMPARED.into_iter().for_each(|name| state.run(Command::ComparePreset(name)));
        state.apply_edits();
        state.run(Command::SetPilot(Pilot::Circuit));
    }

    fn drive_ahead(&mut self, (until, shown): (f64, f64)) {
        let state = &mut self.editor.state;
        while state.sandbox.session.time() < until {
            state.sandbox.session.advance(0.1, Input::default());
        }
        state.panels.plots.show_seconds(shown);
    }

    fn report(&mut self, (driven, shown): (f64, f64)) {
        let mut work = std::mem::take(&mut self.work).split_off(WARM_UP);
        work.sort();
        let [median, slow] = [FRAMES / 2, FRAMES * 9 / 10].map(|rank| work[rank].as_secs_f64() * 1e3);
        let [private, resident] = ["RssAnon:", "VmRSS:"]
            .map(|key| megabytes(key).map_or("not known".to_owned(), |size| format!("{size:.0}")));
        let painter = painter_time().zip(self.painted).map(|(now, then)| (now - then).as_secs_f64() / FRAMES as f64);
        let painter = painter.map_or("not known".to_owned(), |seconds| format!("{:.2}", seconds * 1e3));
        let heap = (self.gauges.heap)() / 1_000_000;
        println!("| {driven} s | {shown} s | {median:.2} | {slow:.2} | {painter} | {heap} | {private} | {resident} |");
    }
}

/// A figure of the process's memory. Only Linux tells them so simply.
fn megabytes(key: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}

/// The time that the renderer's thread has spent on a processor.
fn painter_time() -> Option<Duration> {
    let mut threads = std::fs::read_dir("/proc/self/task").ok()?.flatten().map(|thread| thread.path());
    let painter = threads.find(|thread| std::fs::read(thread.join("comm")).is_ok_and(|name| name == b"painter\n"))?;
    let figures = std::fs::read_to_string(painter.join("schedstat")).ok()?;
    figures.split_whitespace().next()?.parse().ok().map(Duration::from_nanos)
}

impl App for Benchmark {
    fn raw_input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        self.clock += FRAME;
        input.time = Some(self.clock);
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        let Some(&stage) = STAGES.get(self.stage) else { return ui.send_viewport_cmd(egui::ViewportCommand::Close) };
        if ui.cumulative_frame_nr() == 0 {
            return self.editor.ui(ui, frame);
        }
        // A device that draws in software would otherwise share the cores with the frame that is being timed.
        if let Some(gpu) = frame.wgpu_render_state() {
            _ = gpu.device.poll(wgpu::PollType::wait_indefinitely());
        }
        if let Some(started) = self.started.take() {
            self.begin(started.elapsed());
        }
        self.drive_ahead(stage);
        let now = self.gauges.processor_time;
        let started = now();
        self.editor.ui(ui, frame);
        let interface = now() - started;
        // eframe makes triangles of the shapes after this has returned, so a copy is timed here.
        let shapes = ui.graphics(|layers| layers.clone()).drain(&[], &Default::default());
        let started = now();
        std::hint::black_box(ui.tessellate(shapes, ui.pixels_per_point()));
        let work = interface + (now() - started);
        if self.editor.state.bench.is_idle() {
            self.work.push(work);
        }
        if self.work.len() == WARM_UP {
            self.painted = painter_time();
        } else if self.work.len() == WARM_UP + FRAMES {
            self.report(stage);
            self.stage += 1;
        }
    }

    fn persist_egui_memory(&self) -> bool {
        false
    }
}
