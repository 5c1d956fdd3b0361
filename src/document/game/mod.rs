//! What the games' formats share: companions, and estimates that are kept in a file beside the original.

pub(crate) mod bases;
mod driver;
mod estimates;
mod finder;
pub(crate) mod keys;
mod replica;
pub(crate) mod sidecar;
pub(crate) mod tree;

use std::path::{Path as FilePath, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use self::estimates::{ROOT, Stance};
pub(crate) use self::{
    driver::Driver,
    estimates::{Estimates, Hull, Point},
    finder::Finder,
    replica::{Layout, Placement, Request},
};
use super::{
    Encoding, Error, Format, Handle, Origin, Patch, Reading, Remark, Source, Text,
    format::{About, Glance, Replica, Resize, Variant, fixed_list, lacks_link, lacks_variants, typed},
    link::Link,
    nested::{self, RON},
    storage,
};
use crate::{
    geometry::{loading, scene},
    model::{
        Blueprint, Drivetrain, Path, Problem, Step, Vehicle,
        schema::{Described, Field, Kind, PLAIN, Role, Slot, intern, to_value},
        vehicle::SCHEMA,
    },
};

/// Each becomes an axle of its own.
pub(crate) const MAX_WHEELS: usize = 64;

/// A vehicle's own texts.
#[derive(Clone, Copy)]
pub(crate) struct Files<'a> {
    /// The main one, then its companions.
    pub texts: &'a [Text],
    /// The modification that is chosen, or nothing.
    pub variant: &'a str,
}

/// A game's format, which [`Adapted`] makes a [`Format`] of.
pub(crate) trait Game: Sync {
    const ABOUT: About;
    /// Whether its patches heed `change_bases`.
    const CAN_CHANGE_BASES: bool = false;

    /// For listing a folder, and so quick.
    fn glance(main: &Text) -> Glance {
        if (Self::ABOUT.recognises)(&main.text.to_lowercase()) { Glance::Vehicle } else { Glance::Other }
    }

    /// The other texts that the vehicle is spread over. They are read once, when it is opened.
    fn companions(main: &Text, finder: &Finder) -> Vec<Text>;

    /// How a copy is named and where its companions go, so that the game loads it and it shares nothing of its own
    /// with the original. `estimates` are the copy's.
    fn layout(request: &Request, estimates: &mut Estimates) -> Result<Layout, Problem>;

    /// A variant that as yet changes nothing, under the request's new name. Its files are all its texts as opening it
    /// would give them: the main one first, and the new ones not `stored`. `estimates` are the variant's.
    fn variant(_request: &Request, _estimates: &mut Estimates) -> Result<Variant<Vec<Text>>, Problem> {
        Err(lacks_variants(&Self::ABOUT))
    }

    /// Whether a companion that was `made` for the vehicle in `main` has been given something that is neither that
    /// vehicle's nor in the `new` texts, so that replacing it would lose somebody's work.
    fn has_more(_made: &Text, _main: &FilePath, _new: &[Text]) -> bool {
        false
    }

    /// The schema is a record. Fails only where a text cannot be parsed.
    fn read(files: Files) -> Result<Reading, Problem>;

    /// Makes one change, and leaves everything else as it was. `reading` is that of the texts before it.
    fn patch(texts: &mut [Text], variant: &str, reading: &Reading, path: &Path, patch: Patch) -> Result<(), Problem>;

    /// Changes a `list` that the reading calls resizable, in the file's own style and within the engine's limits.
    fn resize(
        _texts: &mut [Text],
        _variant: &str,
        _reading: &Reading,
        list: &Path,
        _how: Resize,
    ) -> Result<(), Problem> {
        Err(fixed_list(list))
    }

    /// The names of the modifications that can be chosen.
    fn variants(_texts: &[Text]) -> Vec<String> {
        Vec::new()
    }

    /// The one that is read when none is chosen, where that depends on values.
    fn usual_variant(_texts: &[Text]) -> Option<String> {
        None
    }

    /// A guess at each point and hull that [`Self::vehicle`] needs. The first guess at each name is kept, so only the
    /// first call has a `finder` that finds anything. A `skeleton` that it names is applied.
    fn estimate(files: Files, reading: &Reading, finder: &Finder) -> Estimates;

    /// Moves the guesses in `fresh` that `kept` lacks, such as that of a new wheel, to suit those that it has.
    fn fit_estimates(_reading: &Reading, _kept: &Estimates, fresh: Estimates) -> Estimates {
        fresh
    }

    /// Takes a skeleton's positions to the body's axes and metres.
    fn body_from_skeleton(_reading: &Reading, _skeleton: &scene::Scene) -> glam::Mat3 {
        glam::Mat3::IDENTITY
    }

    /// The vehicle in SI, with warnings, or why there is none. Numbers beyond what can be simulated are brought within it.
    fn vehicle(files: Files, reading: &Reading, estimates: &Estimates)
    -> Result<(Vehicle, Vec<Problem>), Vec<Problem>>;

    fn remarks(reading: &Reading, blueprint: &Blueprint) -> Vec<(Path, Remark)>;

    fn link(_files: Files, _reading: &Reading) -> Result<Link, Problem> {
        Err(lacks_link(&Self::ABOUT))
    }

    fn link_add_on(_files: Files) -> Result<Vec<(PathBuf, String)>, Problem> {
        Err(lacks_link(&Self::ABOUT))
    }

    /// For the positions that the game's own file holds.
    fn handles(_reading: &Reading, _blueprint: &Blueprint) -> Vec<Handle> {
        Vec::new()
    }
}

/// The last of its texts is the file of estimates.
pub(crate) struct Adapted<G>(pub G);

/// For a vehicle with more than [`MAX_WHEELS`].
pub(crate) fn too_many_wheels(count: usize) -> Problem {
    Problem::error(format!("it has {count} wheels, and at most {MAX_WHEELS} can be simulated"))
}

impl<G: Game> Adapted<G> {
    fn first_estimates(texts: &[Text], finder: &Finder) -> Option<Estimates> {
        let files = Files { texts, variant: "" };
        let reading = G::read(files).ok()?;
        let mut estimates = G::estimate(files, &reading, finder);
        let bones = Some(&estimates.skeleton)
            .filter(|file| !file.is_empty())
            .and_then(|file| loading::load(file.as_ref()).ok());
        if bones.is_none_or(|bones| estimates.take_bones(&bones, G::body_from_skeleton(&reading, &bones)).is_err()) {
            estimates.skeleton.clear();
        }
        Some(estimates)
    }

    /// The estimates as they are with this value at `path` within them.
    fn adjusted(texts: &[Text], reading: &Reading, path: &Path, value: &Value) -> Result<Estimates, Problem> {
        let old = sidecar::parse(&texts[texts.len() - 1])?.completed(Estimates::of(reading));
        let mut values = tree(&old);
        path.get_mut(&mut values).into_iter().for_each(|place| *place = value.clone());
        let mut new = typed::<Estimates>(&sidecar::SCHEMA, &values).map_err(|mut problems| problems.remove(0))?;
        if old.driver.exists() && new.driver.facing.abs() != 1.0 {
            return Err(Problem::error("`facing` is 1 or -1"));
        }
        if ["track", "wheelbase", "height"].iter().any(|key| *path == Path::of(key)) {
            let mut faults = Slot::root(&Stance::kind()).check(&values).into_iter();
            faults.find(|problem| problem.path.as_ref() == Some(path)).map_or(Ok(()), Err)?;
            new.take_stance(&Stance::deserialize(&values).map_err(|cause| Problem::error(cause.to_string()))?);
        }
        if new.skeleton != old.skeleton && !new.skeleton.is_empty() {
            let file = sidecar::follow(&new.skeleton, &texts[0].file);
            let bones = loading::load(&file).map_err(|why| Problem::error(format!("{}: {why}", file.display())))?;
            new.take_bones(&bones, G::body_from_skeleton(reading, &bones))?;
        }
        if new.modification != old.modification && !new.modification.is_empty() {
            let variants = G::variants(&texts[..texts.len() - 1]);
            let found = variants.iter().find(|name| name.eq_ignore_ascii_case(&new.modification));
            new.modification = found.cloned().ok_or_else(|| {
                crate::document::draft::not_among(&new.modification, variants.iter().map(String::as_str))
            })?;
        }
        if !new.made_for.is_empty() && sidecar::borrowed::<G>(&texts[0], &texts[1..texts.len() - 1]).is_empty() {
            new.made_for.clear();
        }
        Ok(new)
    }
}

/// The estimates as properties, with the stance that follows from them.
fn tree(estimates: &Estimates) -> Value {
    let parts = [estimates.stance().map(|stance| to_value(&stance)), Some(to_value(estimates))];
    parts
        .iter()
        .flatten()
        .filter_map(Value::as_object)
        .flatten()
        .map(|(key, value)| (key.as_str(), value.clone()))
        .collect()
}

/// Those of the estimates' fields that mean something for this vehicle.
fn shown(estimates: &Estimates, variants: &[String], has_bases: bool) -> Vec<Field> {
    let stance = Some(Stance::kind()).filter(|_| estimates.stance().is_some());
    let fields = stance.iter().chain([&*sidecar::SCHEMA]).flat_map(|kind| kind.fields(&Value::Null).to_vec());
    let listed = |field: Field, count: usize| {
        let Kind::List(item) = &field.kind else { return None };
        let item = Field { name: "", kind: (**item).clone(), default: item.blank(), meta: PLAIN, help: "".into() };
        (count > 0).then(|| Field { kind: Kind::Series(vec![item; count]), ..field })
    };
    let names = intern(&format!(",{}", variants.join(",")));
    fields
        .filter_map(|field| match field.name {
            "version" | "made_for" | "near" | "made" | driver::ROOT => None,
            "change_bases" => has_bases.then_some(field),
            "modification" => (!variants.is_empty()).then(|| Field { meta: PLAIN.role(Role::Among(names)), ..field }),
            "skeleton" => (!estimates.points.is_empty()).then_some(field),
            "points" => listed(field, estimates.points.len()),
            "hulls" => listed(field, estimates.hulls.len()),
            _ => Some(field),
        })
        .collect()
}

impl<G: Game> Format for Adapted<G> {
    fn about(&self) -> &'static About {
        &G::ABOUT
    }

    /// A game's text cannot be read without its companions.
    fn known_keys(&self, _: &Text) -> usize {
        0
    }

    fn glance(&self, main: &Text) -> Glance {
        G::glance(main)
    }

    fn gather(&self, main: Text) -> Result<Vec<Text>, Error> {
        let is_on_disk = main.file.is_file();
        let kept = if is_on_disk { sidecar::find(&main.file)? } else { None };
        let estimates = kept.as_ref().and_then(|kept| sidecar::parse(kept).ok()).unwrap_or_default();
        let finder = Finder::at(sidecar::homes(&estimates, &main.file).into_iter().filter(|_| is_on_disk)).with_bases();
        let mut texts = G::companions(&main, &finder);
        texts.insert(0, main);
        let kept = kept.unwrap_or_else(|| {
            let text = sidecar::write(Self::first_estimates(&texts, &finder).unwrap_or_default(), &texts[0].file);
            Text { stored: false, ..Text::new(storage::sidecar_of(&texts[0].file), Encoding::PLAIN, &text) }
        });
        texts.push(kept);
        Ok(texts)
    }

    fn copy(&self, texts: &[Text], reading: &Reading, file: &FilePath) -> Result<Replica, Error> {
        replica::replica::<G>(texts, reading, file)
    }

    fn variant(&self, texts: &[Text], reading: &Reading, file: &FilePath) -> Result<Variant<Replica>, Error> {
        replica::variant::<G>(texts, reading, file)
    }

    fn is_borrowed(&self, texts: &[Text], index: usize) -> bool {
        // A file that the game does not load, such as a backup, has no companions of its own.
        let is_backup = || !G::ABOUT.is_ending_of(&storage::real(&texts[0].file));
        (1..texts.len() - 1).contains(&index)
            && (is_backup() || !sidecar::borrowed::<G>(&texts[0], [&texts[index]]).is_empty())
    }

    fn read(&self, texts: &[Text]) -> Result<Reading, Problem> {
        let (sidecar, texts) = texts.split_last().ok_or_else(|| Problem::error("the file is empty"))?;
        let kept = sidecar::parse(sidecar)?;
        let files = Files { texts, variant: &kept.modification };
        let mut reading = G::read(files)?;
        let fresh = G::fit_estimates(&reading, &kept, G::estimate(files, &reading, &Finder::at([])));
        let estimates = kept.completed(fresh.rounded());
        let name = sidecar.file.file_name().unwrap_or_default().display().to_string();
        let source = Source { origin: Origin::Estimated, name };
        if let (Kind::Record(all), true) = (reading.schema.to_mut(), estimates.driver.exists()) {
            all.push(Field::new(driver::ROOT, Driver::ABOUT, estimates.driver.clone(), PLAIN));
            reading.values[driver::ROOT] = to_value(&estimates.driver);
            reading.sources.insert(Path::of(driver::ROOT), source.clone());
        }
        let fields = shown(&estimates, &G::variants(texts), G::CAN_CHANGE_BASES && texts.len() > 1);
        if let (Kind::Record(all), false) = (reading.schema.to_mut(), fields.is_empty()) {
            let values = tree(&estimates);
            reading.values[ROOT] = fields.iter().map(|field| (field.name, values[field.name].clone())).collect();
            let help = crate::model::schema::join_help(Estimates::ABOUT).into();
            all.push(Field {
                name: ROOT,
                help,
                meta: PLAIN,
                kind: Kind::Record(fields),
                default: reading.values[ROOT].clone(),
            });
            reading.sources.insert(Path::of(ROOT), source);
        }
        Ok(reading)
    }

    fn patch(&self, texts: &mut [Text], reading: &Reading, path: &Path, patch: Patch) -> Result<(), Problem> {
        let last = texts.len() - 1;
        let dismissed = Path::of(ROOT).key("dismissed");
        match (path.steps(), patch) {
            (all @ [Step::Key(first), rest @ ..], Patch::Set(value)) if first == ROOT || first == driver::ROOT => {
                let within = if first == ROOT { rest } else { all };
                let new = Self::adjusted(texts, reading, &Path::from_steps(within), value)
                    .map_err(|problem| problem.at(path.clone()))?;
                texts[last].text = sidecar::write(new, &texts[0].file).into();
                Ok(())
            }
            (_, Patch::Insert(..) | Patch::Remove) if path.starts_with(&dismissed) => {
                let mut all =
                    to_value(&sidecar::parse(&texts[last])?.dismissed).as_array().cloned().unwrap_or_default();
                match (patch, path.steps()) {
                    (Patch::Insert(_, item), _) => all.push(item.clone()),
                    (_, [_, _, Step::Index(index)]) if *index < all.len() => _ = all.remove(*index),
                    _ => all.clear(),
                }
                self.patch(texts, reading, &dismissed, Patch::Set(&all.into()))
            }
            ([Step::Key(first), ..], _) if first == ROOT || first == driver::ROOT => {
                Err(Problem::error("estimates follow the file's wheels and parts, and can only be adjusted")
                    .at(path.clone()))
            }
            _ => {
                let variant = reading.values[ROOT]["modification"].as_str();
                let usual = if variant == Some("") { G::usual_variant(&texts[..last]) } else { None };
                G::patch(&mut texts[..last], variant.unwrap_or_default(), reading, path, patch)?;
                // An edit must not put another vehicle in this one's place.
                match usual.filter(|usual| G::usual_variant(&texts[..last]).as_ref() != Some(usual)) {
                    Some(own) => {
                        self.patch(texts, reading, &Path::of(ROOT).key("modification"), Patch::Set(&own.into()))
                    }
                    None => Ok(()),
                }
            }
        }
    }

    fn resize(&self, texts: &mut [Text], reading: &Reading, list: &Path, how: Resize) -> Result<(), Problem> {
        let last = texts.len() - 1;
        let variant = reading.values[ROOT]["modification"].as_str().unwrap_or_default();
        G::resize(&mut texts[..last], variant, reading, list, how)
    }

    fn parse_value(&self, typed: &str, slot: Slot, path: &Path) -> Result<Value, Problem> {
        nested::parse_value(&RON, typed, slot, path)
    }

    fn build(&self, texts: &[Text], reading: &Reading) -> Result<(Blueprint, Vec<Problem>), Vec<Problem>> {
        let estimates = Estimates::of(reading);
        let files = Files { texts: &texts[..texts.len() - 1], variant: &estimates.modification };
        let (vehicle, mut problems) = G::vehicle(files, reading, &estimates)?;
        let drivetrain = if vehicle.axles.is_empty() && vehicle.drivetrain == Drivetrain::default() {
            Drivetrain::Unpowered {}
        } else {
            vehicle.drivetrain
        };
        let mut values = to_value(&Vehicle { dismissed: estimates.dismissed.clone(), drivetrain, ..vehicle });
        let vehicle = typed(&SCHEMA, &values).or_else(|_| {
            let warning =
                |path| format!("the values give a `{path}` beyond what can be simulated, so the nearest is used");
            problems.extend(Slot::root(&SCHEMA).clamp(&mut values).into_iter().map(warning).map(Problem::warning));
            typed(&SCHEMA, &values)
        });
        // These paths are the native format's, which mean nothing in the game's file.
        let retold = |errors: Vec<Problem>| -> Vec<Problem> {
            errors.iter().map(|error| Problem::error(format!("this vehicle cannot be simulated: {error}"))).collect()
        };
        Ok((vehicle.and_then(Blueprint::in_range).map_err(retold)?, problems))
    }

    fn remarks(&self, reading: &Reading, blueprint: &Blueprint) -> Vec<(Path, Remark)> {
        G::remarks(reading, blueprint)
    }

    fn link(&self, texts: &[Text], reading: &Reading) -> Result<Link, Problem> {
        G::link(Files { texts: &texts[..texts.len() - 1], variant: &Estimates::of(reading).modification }, reading)
    }

    fn link_add_on(&self, texts: &[Text]) -> Result<Vec<(PathBuf, String)>, Problem> {
        G::link_add_on(Files { texts: &texts[..texts.len() - 1], variant: "" })
    }

    fn handles(&self, reading: &Reading, blueprint: &Blueprint) -> Vec<Handle> {
        let mut all = Estimates::of(reading).handles(&Path::of(ROOT));
        all.extend(G::handles(reading, blueprint));
        Handle::pair(&mut all);
        all
    }
}
