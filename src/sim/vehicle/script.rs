//! Runs a zone's script. It cannot touch the vehicle: it lists requests, which are carried out once it has ended.

use std::{cell::RefCell, sync::LazyLock};

use glam::{Vec3, dvec3};
use rhai::{CallFnOptions, Dynamic, Engine, EvalAltResult, FLOAT, INT, Scope};

use super::{RunningVehicle, behaviours::Origin};
use crate::{
    model::{
        damage::{AISignal, Behaviour, BlowTire, Destroy, DetachPart, Effect, Group, Impulse, Particles},
        script,
    },
    sim::Event,
};

/// One call of a script can ask for no more than this.
const MAX_REQUESTS: usize = 32;
/// The type of the damage that a script deals. It runs no `on_post_damage` in turn, so that scripts cannot call each other for ever.
const SCRIPTED: &str = "script";

enum Request {
    Behave(Behaviour),
    Hurt(String, f32),
    Say(String),
}

thread_local! {
    static REQUESTS: RefCell<Vec<Request>> = const { RefCell::new(Vec::new()) };
}

fn request(request: Request) {
    REQUESTS.with_borrow_mut(|requests| requests.extend((requests.len() < MAX_REQUESTS).then_some(request)));
}

/// A number, whether or not it was written with a point.
fn number(value: &Dynamic) -> Result<FLOAT, Box<EvalAltResult>> {
    let number = value.as_float().or_else(|_| value.as_int().map(|whole| whole as FLOAT));
    number.ok().filter(|number| number.abs() < 1e9).ok_or_else(|| format!("expected a number, found {value}").into())
}

static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let behave = |behaviour| request(Request::Behave(behaviour));
    let mut engine = script::engine();
    engine
        .on_print(|text| request(Request::Say(text.to_owned())))
        .register_fn("signal", move |signal: INT| behave(Behaviour::AISignal(AISignal { signal: signal as i32 })))
        .register_fn("destroy", move || behave(Behaviour::Destroy(Destroy {})))
        .register_fn("detach", move |part: &str| behave(Behaviour::DetachPart(DetachPart { part: part.to_owned() })))
        .register_fn("blow_tyre", move |axle: &str| behave(Behaviour::BlowTire(BlowTire { axle: axle.to_owned() })))
        .register_fn("run_group", move |group: &str| behave(Behaviour::Group(Group { group: group.to_owned() })))
        .register_fn("effect", move |look: &str| -> Result<(), Box<EvalAltResult>> {
            let looks = [
                ("steam", Particles::Steam),
                ("smoke", Particles::Smoke),
                ("fire", Particles::Fire),
                ("sparks", Particles::Sparks),
            ];
            let found = looks
                .iter()
                .find(|known| known.0.eq_ignore_ascii_case(look))
                .ok_or("an effect is steam, smoke, fire or sparks")?;
            behave(Behaviour::Effect(Effect { look: found.1, offset: Vec3::ZERO }));
            Ok(())
        })
        .register_fn("hurt", |zone: &str, damage: Dynamic| {
            number(&damage).map(|damage| request(Request::Hurt(zone.to_owned(), damage as f32)))
        })
        .register_fn(
            "impulse",
            move |left: Dynamic, up: Dynamic, forward: Dynamic| -> Result<(), Box<EvalAltResult>> {
                let impulse = dvec3(number(&left)?, number(&up)?, number(&forward)?).as_vec3();
                let size = impulse.length();
                let direction = impulse.normalize_or(Vec3::Y);
                behave(Behaviour::Impulse(Impulse { min: size, max: size, direction, offset: Vec3::ZERO }));
                Ok(())
            },
        );
    engine
});

impl RunningVehicle {
    pub(super) fn run_script(&mut self, zone: usize, kind: &str, old_health: f32, health: f32) {
        let blueprint = self.state.blueprint.clone();
        let plan = &blueprint.zones[zone];
        let Some(script) = plan.script.as_ref().filter(|_| kind != SCRIPTED || health <= 0.0) else { return };
        let calls = [
            ("on_post_damage", vec![FLOAT::from(old_health), FLOAT::from(health)], kind != SCRIPTED),
            ("on_killed", Vec::new(), health <= 0.0),
        ];
        let mut this = Dynamic::from_map(std::mem::take(&mut self.state.condition.zones[zone].memory));
        for (name, arguments, _) in
            calls.into_iter().filter(|call| call.2 && script.iter_functions().any(|function| function.name == call.0))
        {
            let options = CallFnOptions::new().eval_ast(false).bind_this_ptr(&mut this);
            if let Err(fault) =
                ENGINE.call_fn_with_options::<Dynamic>(options, &mut Scope::new(), script, name, arguments)
            {
                self.tell(Event::Note(format!(
                    "The script of {} was stopped: {}",
                    plan.name,
                    fault.to_string().replace('\n', " ")
                )));
            }
        }
        self.state.condition.zones[zone].memory = this.try_cast().unwrap_or_default();
        for request in REQUESTS.take() {
            match request {
                Request::Behave(behaviour) => self.begin(Origin { zone, trigger: None }, &behaviour, 0.0),
                Request::Say(text) => self.tell(Event::Note(format!("{}: {text}", plan.name))),
                Request::Hurt(name, damage) => match blueprint.zones.iter().position(|zone| zone.name == name) {
                    Some(other) => self.hurt(other, SCRIPTED, damage),
                    None => self.tell(Event::Note(format!(
                        "The script of {} hurts `{name}`, and no zone has that name",
                        plan.name
                    ))),
                },
            }
        }
    }
}
