//! A class with its ancestors, in order.

use std::collections::HashMap;

use super::{
    family::{self, Family},
    keys, scripts, stand_in,
    syntax::{self, Class, Object, owner},
};
use crate::{
    document::{Origin, Source, Text, lines::Lines},
    model::{Problem, Severity, schema::clipped},
};

/// What to do about a class that was not found.
pub(super) const POINT_AT_BASE: &str = "Point at the base game with `--base`, or Base games in the editor's File menu";

/// The classes of a document's texts, in their order, and then any stand-in.
pub(super) struct Lineage<'a> {
    pub texts: &'a [Text],
    lines: Vec<Lines<'a>>,
    pub classes: Vec<Class<'a>>,
    /// For each name in lower case, the classes that have such an object, and which of theirs it is.
    objects: HashMap<String, HashMap<usize, usize>>,
    /// The class itself, its parent and so on up.
    pub chain: Vec<usize>,
    pub family: Family,
    /// The first ancestor that was not found.
    pub missing: &'a str,
    stand_in: &'static str,
}

impl<'a> Lineage<'a> {
    pub fn new(texts: &'a [Text]) -> Result<Self, Problem> {
        let lines = texts.iter().map(|text| Lines::of(&text.text)).collect();
        let mut lineage = Self {
            texts,
            lines,
            classes: Vec::new(),
            objects: HashMap::new(),
            chain: vec![0],
            family: Family::Wheeled,
            missing: "",
            stand_in: "",
        };
        for (file, text) in texts.iter().enumerate() {
            let class =
                scripts::parse(&text.text).map_err(|(at, why)| lineage.placed(Problem::error(why), file, at))?;
            lineage.add_class(class);
        }
        let main = &lineage.classes[0];
        let mut names = vec![lineage.classes[0].name];
        lineage.missing = main.parent;
        while let Some(parent) = lineage.class_named(lineage.missing) {
            names.push(lineage.classes[parent].name);
            if lineage.chain.contains(&parent) {
                let cycle = format!("its parents form a cycle: {}", names.join(" extends "));
                return Err(lineage.placed(Problem::error(cycle), 0, main.start));
            }
            lineage.chain.push(parent);
            lineage.missing = lineage.classes[parent].parent;
        }
        names.push(lineage.missing);
        lineage.family = Family::of(&names, |key| lineage.sets(key)).ok_or_else(|| lineage.no_vehicle())?;
        if !family::is_base(lineage.missing) {
            lineage.add_stand_in();
        }
        Ok(lineage)
    }

    fn sets(&self, key: &str) -> bool {
        self.chain.iter().any(|&class| self.classes[class].sets(key))
    }

    fn no_vehicle(&self) -> Problem {
        let main = &self.classes[0];
        let mut message = format!("`{}` does not look like a vehicle: it sets none of a vehicle's keys", main.name);
        if !family::is_base(self.missing) {
            message += &format!(", and its ancestor `{}` was not found. {POINT_AT_BASE}", self.missing);
        }
        self.placed(Problem::error(message), 0, main.start)
    }

    fn add_stand_in(&mut self) {
        self.stand_in = stand_in::text(self.family, self.missing);
        let mut class = syntax::parse(self.stand_in).unwrap_or_default();
        // A list of supports is taken whole or not at all, or a bike would gain two wheels.
        class.entries.retain(|entry| {
            let supports = ["Wheels", "ThrusterOffsets"].contains(&entry.key);
            keys::of_family(self.family).any(|key| key.name == entry.key) && !(supports && self.sets(entry.key))
        });
        self.chain.push(self.classes.len());
        self.add_class(class);
    }

    fn add_class(&mut self, class: Class<'a>) {
        for (index, object) in class.objects.iter().enumerate().filter(|(_, object)| !object.name.is_empty()) {
            self.objects.entry(object.name.to_ascii_lowercase()).or_default().insert(self.classes.len(), index);
        }
        self.classes.push(class);
    }

    pub fn class_named(&self, name: &str) -> Option<usize> {
        let stem = |file: usize| self.texts.get(file).and_then(|text| text.file.file_stem()).filter(|_| file > 0);
        let declared = self.classes.iter().position(|class| class.name.eq_ignore_ascii_case(name));
        let filed =
            || (0..self.classes.len()).find(|&file| stem(file).is_some_and(|stem| stem.eq_ignore_ascii_case(name)));
        declared.or_else(filed).filter(|_| !name.is_empty())
    }

    /// The sub-object that a reference written in `file` means, and the file that holds it.
    pub fn object(&self, reference: &str, file: usize) -> Option<(usize, &Object<'a>)> {
        let holders = self.objects.get(&syntax::last_part(reference).to_ascii_lowercase())?;
        let ancestors =
            self.chain.iter().copied().skip_while(|&class| class != file).filter(|&class| class < self.texts.len());
        // A copied class often still names the one that it was copied from, while holding the objects itself.
        let named = owner(reference).and_then(|owner| self.class_named(owner));
        let nearby = [file].into_iter().chain(ancestors.filter(|_| owner(reference).is_none()));
        named
            .into_iter()
            .chain(nearby)
            .find_map(|class| Some((class, &self.classes[class].objects[*holders.get(&class)?])))
    }

    pub fn text(&self, file: usize) -> &'a str {
        self.texts.get(file).map_or(self.stand_in, |text| &text.text)
    }

    /// Whether a parent is missing whose values are not built in.
    pub fn has_stand_in(&self) -> bool {
        self.chain.last().is_some_and(|&last| self.source(last).origin == Origin::Estimated)
    }

    pub fn source(&self, file: usize) -> Source {
        match file {
            0 => Source { origin: Origin::File, name: String::new() },
            _ if file < self.texts.len() => {
                Source { origin: Origin::Inherited, name: clipped(self.classes[file].name).to_owned() }
            }
            _ => Source { origin: Origin::Estimated, name: format!("a stand-in for {}", clipped(self.missing)) },
        }
    }

    /// The problem, at this byte of this file.
    pub fn placed(&self, problem: Problem, file: usize, at: usize) -> Problem {
        let Some(text) = self.texts.get(file) else { return problem };
        Problem {
            companion: (file > 0).then(|| text.file.display().to_string()),
            ..problem.on_line(self.lines[file].at(at))
        }
    }

    /// What is missing, and what was passed over.
    pub fn problems(&self) -> Vec<Problem> {
        let missing = self.missing;
        let main = &self.classes[0];
        let absent = format!("`{missing}.uc` was not found");
        let parent = match family::is_base(missing) {
            _ if missing.is_empty() || missing.eq_ignore_ascii_case("Pawn") => None,
            true => Some(Problem::new(Severity::Note, format!("{absent}, so the engine's usual defaults are used"))),
            false if self.classes[self.texts.len()].entries.is_empty() => {
                Some(Problem::warning(format!("{absent}, so whatever it sets is missing. {POINT_AT_BASE}")))
            }
            false => Some(Problem::warning(format!(
                "{absent}. Made-up values stand in for it, so this does not drive as in the game. {POINT_AT_BASE}"
            ))),
        };
        let stray = |&at: &usize| {
            self.placed(Problem::warning("this line is not `Key=Value`, so it is kept and not read"), 0, at)
        };
        parent
            .map(|problem| self.placed(problem, 0, main.start))
            .into_iter()
            .chain(main.strays.iter().take(20).map(stray))
            .collect()
    }
}
