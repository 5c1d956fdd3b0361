//! Adding, duplicating and removing blocks.

use serde_json::Value;

use super::{
    inline::inline,
    keys::{COMPONENTS, OTHER_BLOCKS},
    lexer::Place,
    library::Library,
    limits, patch,
    placing::Wheels,
    plain, read, rename,
    splice::{self, Change},
    tree::{DECLARED, Group, Tree},
    values::Block,
};
use crate::{
    document::{Patch, Reading, Text, format::Resize, game::Estimates},
    model::{Path, Problem, Step},
};

/// What a new block is made from.
struct Plan {
    /// The item that it is a copy of, and the one that it follows.
    copy: Option<(usize, usize)>,
    /// What is then set in it.
    keys: Vec<(&'static str, Value)>,
}

/// One list of one vehicle.
struct List<'a> {
    root: Block<'a>,
    variant: &'a str,
    path: &'a Path,
    kind: &'a str,
    /// The block that holds it.
    parent: Path,
}

pub(super) fn resize(
    texts: &mut [Text],
    variant: &str,
    reading: &Reading,
    path: &Path,
    how: Resize,
) -> Result<(), Problem> {
    let root = Block(&reading.values);
    let Some((parent, Step::Key(kind))) = path.split_last() else {
        return Err(Problem::error("this is not a list of blocks").at(path.clone()));
    };
    let list = List { root, variant, path, kind, parent };
    let model = match how {
        Resize::Remove(index) => return list.remove(texts, index),
        Resize::Duplicate(index) => Some(index),
        Resize::Add => None,
    };
    list.add(texts, list.plan(model, &Estimates::of(reading)))?;
    let before = limits::excesses(root);
    let after = limits::excesses(Block(&read::read(texts, variant)?.values));
    match after.iter().find(|excess| excess.is_worse_than(&before)) {
        Some(excess) => Err(list.refusal(excess.limit())),
        None => Ok(()),
    }
}

impl<'a> List<'a> {
    fn refusal(&self, why: impl Into<String>) -> Problem {
        Problem::error(why).at(self.path.clone())
    }

    fn items(&self) -> Vec<Block<'a>> {
        self.path.get(self.root.0).and_then(Value::as_array).into_iter().flatten().map(Block).collect()
    }

    /// The type of its items, if they are declarations of their own.
    fn declares(&self) -> Option<&'static str> {
        DECLARED.iter().find(|kind| kind.0 == self.kind && self.parent == Path::ROOT).map(|kind| kind.1)
    }

    /// `chosen` is the item to duplicate.
    fn plan(&self, chosen: Option<usize>, estimates: &Estimates) -> Plan {
        let items = self.items();
        let after = chosen.or(items.len().checked_sub(1));
        let wheels = Wheels::new(self.root, estimates);
        let mut model = after;
        let mut keys = Vec::new();
        match (self.kind, after) {
            ("wheel" | "track", None) => keys.push(("base_org_offset", wheels.first_offset())),
            ("wheel", Some(last)) => {
                let opposite = wheels.opposite(last).filter(|_| chosen.is_none());
                if let Some((source, place)) = opposite.or_else(|| Some((last, wheels.beside(last)?))) {
                    model = Some(source);
                    keys = wheels.moving(source, place);
                }
            }
            ("track", Some(last)) => {
                let outside = items.get(last).and_then(|track| wheels.outside(*track));
                keys.extend(outside.map(|offset| ("base_org_offset", offset)));
            }
            _ => {}
        }
        let old_name = model.and_then(|model| items.get(model)).map_or("", |item| item.text("name"));
        keys.extend(self.new_name(old_name).map(|name| ("name", name.into())));
        Plan { copy: model.zip(after), keys }
    }

    /// For the kinds that have a `name`. The game looks components up by it, whatever their kind.
    fn new_name(&self, old: &str) -> Option<String> {
        let named = || COMPONENTS.iter().map(|kind| kind.0).chain(["positionDef"]);
        named().find(|&kind| kind == self.kind)?;
        let is_taken = |name: &str| {
            named().flat_map(|kind| self.root.all(kind)).any(|other| other.text("name").eq_ignore_ascii_case(name))
        };
        let worked: &[&str] = match self.kind {
            "thruster" => &["left_thruster", "right_thruster"],
            "airBrake" => &["air_brake"],
            _ => &[],
        };
        let plain = if self.kind == "positionDef" { "seat" } else { self.kind };
        let name =
            worked.iter().copied().find(|name| !is_taken(name)).unwrap_or(if old.is_empty() { plain } else { old });
        Some(rename::unused(name, if name.contains(' ') { ' ' } else { '_' }, is_taken))
    }

    /// Works out a change from the block at `path`, once a template that gives the whole of it has been written out.
    fn at<T>(
        &self,
        texts: &mut [Text],
        path: &Path,
        look: impl FnOnce(&Library, &Group) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let absent = || Problem::error("there is no such block").at(path.clone());
        let library = Library::new(texts)?;
        let site = Tree::reaching(&library, self.variant, self.path)?.root.find(path.steps()).ok_or_else(absent)?.site;
        let written_out = site.map(|site| inline(&library, site)).transpose().map_err(|why| self.refusal(why))?;
        splice::apply(texts, written_out);
        let library = Library::new(texts)?;
        let tree = Tree::reaching(&library, self.variant, self.path)?;
        look(&library, tree.root.find(path.steps()).ok_or_else(absent)?)
    }

    fn extent(&self, block: &Group) -> Result<Place, Problem> {
        block.extent.ok_or_else(|| self.refusal("this block is spread over several files, so change it in their text"))
    }

    fn add(&self, texts: &mut [Text], plan: Plan) -> Result<(), Problem> {
        let change = match plan.copy {
            None => self.at(texts, &self.parent, |library, parent| self.first(library, parent))?,
            Some((model, after)) => {
                let copy = self.at(texts, &self.path.index(model), |library, model| self.copied(library, model))?;
                self.at(texts, &self.path.index(after), |library, previous| {
                    let previous = self.extent(previous)?;
                    let is_lent = previous.file > 0 && self.declares().is_some();
                    Ok(if is_lent {
                        splice::at_end(library.texts, &copy)
                    } else {
                        splice::after(library.texts, previous, &copy)
                    })
                })?
            }
        };
        splice::apply(texts, [change]);
        let new = self.path.index(plan.copy.map_or(0, |(_, after)| after + 1));
        for (key, value) in &plan.keys {
            // The game refuses a key that repeats a template's.
            patch::patch(texts, self.variant, &new.key(key), Patch::Inline)?;
            patch::patch(texts, self.variant, &new.key(key), Patch::Set(value))?;
        }
        Ok(())
    }

    /// For a cockpit or a declaration.
    fn declared_name(&self, library: &Library, old: &str) -> String {
        let is_listed = |name: &str| self.root.declared(self.kind, name).is_some();
        rename::unused(old, '_', |name| {
            is_listed(name) || self.declares().is_some_and(|kind| library.find(kind, name).is_some())
        })
    }

    /// The block's text, under a new name if it is declared under one.
    fn copied(&self, library: &Library, model: &Group) -> Result<String, Problem> {
        let extent = self.extent(model)?;
        let tokens = &library.tokens[extent.file];
        let second = tokens.get(tokens.partition_point(|token| token.at.start <= extent.start));
        let Some(name) = second.filter(|name| name.is_text() && model.get("declaration").is_some()) else {
            return Ok(extent.of(library.texts).to_owned());
        };
        let before = Place { end: name.source.start, ..extent }.of(library.texts);
        let after = Place { start: name.source.end, ..extent }.of(library.texts);
        Ok([before, &self.declared_name(library, &name.text), after].concat())
    }

    /// A plain block, after the last that its parent has of any kind.
    fn first(&self, library: &Library, parent: &Group) -> Result<Change, Problem> {
        let texts = library.texts;
        let entries = plain::entries(self.root, self.kind).map_err(|why| self.refusal(why))?;
        let vehicle = library.vehicle(self.variant)?;
        if let Some(kind) = self.declares() {
            let name = self.declared_name(library, &format!("{}_{}", vehicle.name, self.kind));
            let text = splice::block_like(texts, library.extent(vehicle), &format!("{kind} \"{name}\""), &entries);
            return Ok(splice::at_end(texts, &text));
        }
        let head = if self.kind == "cockpit" { "cockpit main" } else { self.kind };
        let close = parent.close.or(library.body(vehicle).last().map(|close| close.at)).unwrap_or(vehicle.at);
        let kinds = COMPONENTS.iter().chain(&OTHER_BLOCKS).map(|kind| kind.0).chain(read::IN_SEATS);
        let siblings = kinds.flat_map(|kind| parent.all(kind)).filter(|block| block.site.is_none());
        let last =
            siblings.filter_map(|block| block.extent).filter(|at| at.file == close.file).max_by_key(|at| at.start);
        Ok(match last {
            Some(last) => splice::after(texts, last, &splice::block_like(texts, last, head, &entries)),
            None => splice::insertion(texts, close, &format!("{head} {{ {} }}", entries.join(" "))),
        })
    }

    fn remove(&self, texts: &mut [Text], index: usize) -> Result<(), Problem> {
        let item = self.path.index(index);
        if let Some(user) = self.user_of(index) {
            return Err(Problem::error(format!(
                "this is in use by `{user}`. Choose another there, or remove that, first"
            ))
            .at(item));
        }
        let place =
            self.at(texts, &item, |library, block| Ok(splice::whole_block(library.texts, self.extent(block)?)))?;
        splice::apply(texts, [(place, String::new())]);
        Ok(())
    }

    /// The first key that names this item, unless another item has that name too.
    fn user_of(&self, index: usize) -> Option<Path> {
        let is_key: fn(&str) -> bool = match self.kind {
            "wheel" => |key| key == "start_wheel" || key == "end_wheel",
            "cockpit" => |key| key == "cockpit",
            "table" => |key| key.starts_with("table_") || key.ends_with("table"),
            "stringMap" => |key| key == "weapon" || key == "suspension",
            "debris" => |key| key.starts_with("def_") || key.starts_with("inherit"),
            _ => return None,
        };
        let own_key = if self.kind == "wheel" { "name" } else { "declaration" };
        let items = self.items();
        let name = items.get(index)?.text(own_key);
        let is_only = items.iter().filter(|item| item.text(own_key).eq_ignore_ascii_case(name)).count() == 1;
        let names_it = |key: &str, text: &str| text.eq_ignore_ascii_case(name) && is_key(&key.to_lowercase());
        first_key(self.root.0, &Path::ROOT, &names_it).filter(|_| is_only && !name.is_empty())
    }
}

/// The first key at or below `path` that `fits`, by its name and its text.
fn first_key(value: &Value, path: &Path, fits: &impl Fn(&str, &str) -> bool) -> Option<Path> {
    if let (Some(text), Some(Step::Key(key))) = (value.as_str(), path.steps().last()) {
        return fits(key, text).then(|| path.clone());
    }
    Step::all_of(value).into_iter().find_map(|step| first_key(step.of(value)?, &path.then(step.clone()), fits))
}
