//! A class with its ancestors: finding their files, and putting them in order.

use std::{
    collections::HashMap,
    path::{Path as FilePath, PathBuf},
};

use super::{
    family::{self, Family},
    keys,
    syntax::{self, Class, Form, Object},
};
use crate::{
    document::{Origin, Source, Text, game::Finder, lines::Lines},
    model::{Problem, Severity, schema::clipped},
};

/// No more files than this are read for one vehicle.
const MOST_FILES: usize = 64;

/// The classes of a document's texts, in their order, and then any stand-in.
pub(super) struct Lineage<'a> {
    texts: &'a [Text],
    lines: Vec<Lines<'a>>,
    pub classes: Vec<Class<'a>>,
    /// Which of a class's objects has each name, in lower case.
    objects: HashMap<(usize, String), usize>,
    /// The class itself, its parent and so on up.
    pub chain: Vec<usize>,
    pub family: Family,
    /// The first ancestor that was not found.
    missing: &'a str,
}

/// `<class>.uc` beside the vehicle, or in the `Classes` folder of a package beside its own.
pub(super) fn find_class(class: &str, finder: &Finder) -> Option<Text> {
    let file = format!("{class}.uc");
    let folders: Vec<&FilePath> = finder.folders().collect();
    let homes = folders.iter().enumerate().filter(|&(at, folder)| at == 0 || folders[at - 1].parent() != Some(folder));
    let places = homes.flat_map(|(_, home)| {
        let in_package = home.file_name().is_some_and(|name| name.eq_ignore_ascii_case("Classes"));
        let packages = home.ancestors().nth(2).filter(|_| in_package).map(Finder::list).unwrap_or_default();
        let siblings = packages.into_iter().filter_map(|package| Finder::below(&package, "Classes"));
        std::iter::once(PathBuf::from(home)).chain(siblings)
    });
    places.filter_map(|folder| Finder::below(&folder, &file)).find_map(|file| Finder::text(&file))
}

/// The class that a reference to a sub-object names, as in `Package.Class.Object`.
pub(super) fn owner(reference: &str) -> Option<&str> {
    syntax::parts(reference).nth(1)
}

/// The ancestors, and the classes that their wheels and Karma settings are borrowed from.
pub(super) fn companions(main: &Text, finder: &Finder) -> Vec<Text> {
    let mut texts = vec![main.clone()];
    let mut seen = Vec::<String>::new();
    let mut next = 0;
    while let Some(text) = texts.get(next).cloned() {
        next += 1;
        let Ok(class) = syntax::parse(&text.text) else { continue };
        seen.push(class.name.to_lowercase());
        let borrows = class.entries.iter().filter(|entry| ["wheels", "kparams"].contains(&&*entry.key.to_lowercase()));
        let lenders =
            borrows.filter_map(|entry| if let Form::Atom(atom) = entry.node.form { owner(atom) } else { None });
        // What lies above the vehicles is the same for every actor, and holds nothing that moves one.
        let parent = Some(class.parent).filter(|parent| !parent.eq_ignore_ascii_case("Pawn"));
        for name in parent.into_iter().chain(lenders).map(str::to_lowercase) {
            let plain = !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
            if plain && !seen.contains(&name) && seen.len() < 4 * MOST_FILES && texts.len() < MOST_FILES {
                texts.extend(find_class(&name, finder));
                seen.push(name);
            }
        }
    }
    texts.split_off(1)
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
        };
        for (file, text) in texts.iter().enumerate() {
            let class = syntax::parse(&text.text).map_err(|(at, why)| lineage.placed(Problem::error(why), file, at))?;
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
        let entries = || lineage.chain.iter().flat_map(|&class| &lineage.classes[class].entries);
        lineage.family = Family::of(&names, |key| entries().any(|entry| entry.key.eq_ignore_ascii_case(key))).ok_or_else(|| {
            let message = format!(
                "`{}` does not look like a vehicle: it sets none of a vehicle's keys, and its ancestor `{}` was not found",
                main.name, lineage.missing
            );
            lineage.placed(Problem::error(message), 0, main.start)
        })?;
        if !family::is_base(lineage.missing) {
            lineage.add_stand_in();
        }
        Ok(lineage)
    }

    fn add_stand_in(&mut self) {
        let mut class = syntax::parse(self.family.stand_in()).unwrap_or_default();
        let sets = |key: &str| {
            self.chain
                .iter()
                .flat_map(|&class| &self.classes[class].entries)
                .any(|entry| entry.key.eq_ignore_ascii_case(key))
        };
        // A list of supports is taken whole or not at all, or a bike would gain two wheels.
        class.entries.retain(|entry| {
            let supports = ["Wheels", "ThrusterOffsets"].contains(&entry.key);
            keys::of_family(self.family).any(|key| key.name == entry.key) && !(supports && sets(entry.key))
        });
        self.chain.push(self.classes.len());
        self.add_class(class);
    }

    fn add_class(&mut self, class: Class<'a>) {
        let names = class.objects.iter().map(|object| (self.classes.len(), object.name.to_ascii_lowercase()));
        self.objects.extend(names.zip(0..));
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
        let ancestors =
            self.chain.iter().copied().skip_while(|&class| class != file).filter(|&class| class < self.texts.len());
        // A copied class often still names the one that it was copied from, while holding the objects itself.
        let named = owner(reference).and_then(|owner| self.class_named(owner));
        let nearby = [file].into_iter().chain(ancestors.filter(|_| owner(reference).is_none()));
        let name = syntax::last_part(reference).to_ascii_lowercase();
        named
            .into_iter()
            .chain(nearby)
            .find_map(|class| Some((class, &self.classes[class].objects[*self.objects.get(&(class, name.clone()))?])))
    }

    pub fn text(&self, file: usize) -> &'a str {
        self.texts.get(file).map_or(self.family.stand_in(), |text| &text.text)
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
        let absent =
            format!("`{missing}.uc` was not found beside this file or in a neighbouring package's Classes folder");
        let parent = match family::is_base(missing) {
            _ if missing.is_empty() || missing.eq_ignore_ascii_case("Pawn") => None,
            true => Some(Problem::new(Severity::Note, format!("{absent}, so the engine's usual defaults are used"))),
            false => Some(Problem::warning(format!(
                "{absent}. Whatever it sets is missing, and made-up values stand in, so this does not drive as in the game"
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
