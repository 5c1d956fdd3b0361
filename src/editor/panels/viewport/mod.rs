//! The view of the sandbox, one for all vehicles or one for each.

mod dashboard;
mod handles;
mod keys;
mod overlays;

use egui::{Align2, Key, Rect, Sense, Ui, vec2};

use crate::{
    editor::{
        canvas::{Canvas, Graphics, tint},
        commands::Command,
        gun::Gun,
        pen::{Pen, tag},
        theme,
        times::Times,
        view::View,
        widgets,
    },
    lab::{
        run::Action,
        session::{Entrant, Session},
    },
    model::Path,
    render::{
        self, Particles, Scene, SkidMarks,
        camera::{Follower, Mode},
    },
};

pub struct Viewports {
    views: Vec<Viewport>,
    /// The time that was last followed, and whether it was one of the past.
    followed: (f64, bool),
    drag: Option<handles::Drag>,
}

/// What the other panels and the frame add to the picture.
pub struct Extras<'a> {
    pub gun: &'a Gun,
    /// The component whose handles are shown.
    pub selected: Option<Path>,
    pub times: &'a Times,
    pub is_under_a_notice: bool,
}

/// What is kept for each running vehicle.
#[derive(Default)]
struct Viewport {
    follower: Follower,
    skid_marks: SkidMarks,
    particles: Particles,
    canvas: Canvas,
}

impl Default for Viewports {
    fn default() -> Self {
        Self {
            views: std::iter::repeat_with(Viewport::default).take(theme::VEHICLES.len()).collect(),
            followed: (0.0, false),
            drag: None,
        }
    }
}

impl Viewports {
    /// Lets the cameras and the skid marks keep up with the session.
    pub fn follow(&mut self, session: &Session) {
        let (before, now) =
            (std::mem::replace(&mut self.followed, (session.time(), session.is_looking_back())), session.time());
        let seconds = (now - before.0) as f32;
        for (view, entrant) in self.views.iter_mut().zip(session.entrants()) {
            // Marks of a future that is being undone, or of another run, do not belong on this ground.
            if !(0.0..2.0).contains(&seconds) {
                view.skid_marks.clear();
                view.particles.clear();
            }
            let world = entrant.shown().state_at(now);
            view.follower.follow(&world, seconds.abs());
            view.skid_marks.follow(&world);
            view.particles.follow(&world, seconds.clamp(0.0, 0.1));
        }
    }
}

pub fn show(ui: &mut Ui, view: &mut View, viewports: &mut Viewports, graphics: &mut Graphics, extras: &Extras) {
    let (whole, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Sandbox"));
    let (mut rig, world, scroll) = (
        view.settings.rig,
        &view.sandbox.shown().lead().shown().state_at(0.0),
        ui.input(|input| input.smooth_scroll_delta().y),
    );
    if response.dragged() && response.drag_delta() != egui::Vec2::ZERO {
        rig.drag(glam::vec2(response.drag_delta().x, response.drag_delta().y) * 0.008, world);
    }
    if response.hovered() && scroll != 0.0 {
        rig.zoom_by((-0.002 * scroll).exp(), world);
    }
    view.settings.rig = rig;
    if response.hovered() && extras.gun.in_hand {
        ui.set_cursor_icon(egui::CursorIcon::Crosshair);
    }
    let click = response.interact_pointer_pos().filter(|_| response.clicked());
    let count = if view.settings.split { view.sandbox.shown().entrants().len() } else { 1 };
    let (columns, rows) =
        if count == 3 && whole.aspect_ratio() > 1.8 { (3, 1) } else { (count.min(2), count.div_ceil(2)) };
    let size = whole.size() / vec2(columns as f32, rows as f32);
    for index in 0..count {
        let rect =
            Rect::from_min_size(whole.min + size * vec2((index % columns) as f32, (index / columns) as f32), size);
        one_view(
            ui,
            view,
            (viewports, graphics),
            extras,
            index,
            if count > 1 { rect.shrink(0.5) } else { rect },
            click.filter(|click| rect.contains(*click)),
        );
    }
    banners(ui, view, extras, whole);
}

fn one_view(
    ui: &mut Ui,
    view: &mut View,
    (viewports, graphics): (&mut Viewports, &mut Graphics),
    extras: &Extras,
    index: usize,
    rect: Rect,
    click: Option<egui::Pos2>,
) {
    let handles = view.garage.driven().handles();
    let View { settings, sandbox, garage, commands, .. } = view;
    let session = sandbox.shown();
    let gun = extras.gun;
    let (entrant, viewport, time) = (&session.entrants()[index], &mut viewports.views[index], session.time());
    let colour = |entrant: &Entrant| garage.colour(entrant.id).unwrap_or(theme::TEXT);
    let others = || session.entrants().iter().skip(1).filter(|_| !settings.split);
    let world = &entrant.shown().state_at(time);
    let camera = viewport.follower.view(&settings.rig, world);
    let painter = ui.painter_at(rect);
    let ghosts: Vec<_> = others().map(|other| (other.shown().state_at(time), tint(colour(other)))).collect();
    let scene = Scene {
        view: camera,
        world,
        ghosts: &ghosts,
        time,
        x_ray: settings.overlays.x_ray,
        wheel_colours: &theme::WHEELS.map(tint),
        skid_marks: &viewport.skid_marks,
        particles: &viewport.particles,
    };
    graphics.draw(&mut viewport.canvas, rect.size() * ui.pixels_per_point(), &scene);
    viewport.canvas.paint(ui, rect, 0);
    let in_world = Pen { painter: &painter, rect, clip_from_body: camera.clip_from_world(rect.aspect_ratio()) };
    let pen = Pen { clip_from_body: in_world.clip_from_body * render::placed(world), ..in_world };
    let mut overlays = settings.overlays;
    overlays.damage |= gun.in_hand;
    overlays::draw(pen, entrant.shown(), overlays);
    let (document, vehicle) = (&garage.driven().document, entrant.shown().vehicle());
    if gun.in_hand {
        let shot = click.map(|click| Action::Shoot(Box::new((gun.shot(&in_world.ray(click)), 2000.0))));
        commands.extend(shot.map(|shot| Command::Act(Some(index), shot)));
    } else if entrant.id == garage.driven().id && !camera.from_inside {
        if let Some(click) = click {
            let picked = handles::pick(&handles, vehicle, &pen.ray(click));
            commands.push(picked.map_or(Command::HideHandles, Command::Inspect));
        }
        if let Some(selected) = extras.selected.clone() {
            let edit = handles::show(ui, pen, &handles, (document, &selected), vehicle, &mut viewports.drag);
            commands.extend(edit.map(|edit| Command::Edit(selected, edit)));
        }
    }
    dashboard::show(ui, rect, entrant.shown().vehicle(), settings.units);
    let mut below_names = rect.top();
    if session.entrants().len() > 1 {
        // Names keep to the outer edges, clear of the banner in the middle.
        let anchor = if rect.right() < ui.max_rect().right() - 4.0 { Align2::LEFT_TOP } else { Align2::RIGHT_TOP };
        let mut corner = anchor.pos_in_rect(&rect.shrink(8.0));
        for entrant in [entrant].into_iter().chain(others()) {
            let name: String =
                garage.get(entrant.id).map(|entry| entry.title()).unwrap_or_default().chars().take(32).collect();
            corner.y = tag(&painter, corner, anchor, &name, colour(entrant)).bottom() + 3.0;
        }
        below_names = corner.y;
    }
    if Mode::PLACING.contains(&settings.rig.mode) || extras.selected.is_some() && !camera.from_inside {
        handles::compass(ui, pen, &handles, extras.selected.as_ref(), below_names);
    }
}

fn banners(ui: &mut Ui, view: &View, extras: &Extras, whole: Rect) {
    let (painter, shown) = (ui.painter_at(whole), view.sandbox.shown());
    let playing = view.sandbox.playback.as_ref().map(|playback| {
        let doing = if playback.session.is_some() { "Playing" } else { "Preparing" };
        format!(
            "{doing} {} for {}. Esc goes back",
            playback.manoeuvre.title.to_lowercase(),
            view.garage.title_of(playback.vehicle)
        )
    });
    let vehicle = shown.lead().shown().vehicle();
    let flipped = vehicle.chassis().up().y < 0.2 && !shown.is_looking_back();
    let key = |usual| view.settings.bindings.key_name(usual);
    let parts = [
        view.sandbox
            .session
            .recorded()
            .map(|seconds| format!("● Recording {}. {} stops", widgets::clock(seconds), key(Key::F9))),
        (playing.is_none() && shown.is_looking_back())
            .then(|| format!("{:.1} s ago", shown.span().end() - shown.time())),
        playing,
        view.sandbox.paused.then(|| "Paused".to_owned()),
        (view.sandbox.speed < 1.0).then(|| format!("Slow motion ×{}", view.sandbox.speed)),
        extras.gun.in_hand.then(|| "Click to shoot. Esc stops".to_owned()),
        vehicle.is_destroyed().then(|| format!("Destroyed. {} starts again", key(Key::R))),
        flipped.then(|| {
            let upright = format!("{} sets it upright", key(Key::F));
            if vehicle.can_flip() { format!("{} rolls it back, {upright}", key(Key::O)) } else { upright }
        }),
    ];
    let text = parts.into_iter().flatten().collect::<Vec<_>>().join("  ·  ");
    if !text.is_empty() {
        let rect = tag(&painter, whole.center_top() + vec2(0.0, 8.0), Align2::CENTER_TOP, &text, theme::CHANGED);
        ui.interact(rect, ui.make_persistent_id("banner"), Sense::hover())
            .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &text));
    }
    if view.settings.show_keys
        && view.sandbox.playback.is_none()
        && !extras.is_under_a_notice
        && whole.height() > 240.0
        && !(view.settings.split && view.garage.is_comparing())
    {
        keys::show(ui, whole, shown.lead().shown(), &view.settings.bindings);
    }
    if view.settings.show_times {
        let text = extras.times.to_string();
        let rect = tag(&painter, whole.right_top() + vec2(-8.0, 8.0), Align2::RIGHT_TOP, &text, theme::TEXT);
        ui.interact(rect, ui.make_persistent_id("times"), Sense::hover())
            .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &text));
    }
}
