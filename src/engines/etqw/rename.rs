//! A vehicle's declarations under a new name.
//!
//! The game knows a declaration by its type and name, whichever file it is in. So a copy renames all of its own, and
//! every use of them, or it would share its gears, wheels and entityDef with the original.

use std::ops::Range;

use super::{
    lexer::Token,
    library::{Declaration, Library},
};
use crate::document::lines::{line_end, spliced};

/// A copy's texts.
pub(super) struct Renamed {
    pub script: String,
    /// The entityDef and what it needs, unless the script holds those.
    pub definition: Option<String>,
    /// The new name of the vehicleDef that is chosen.
    pub variant: String,
}

struct Renamer<'l, 'a> {
    library: &'l Library<'a>,
    /// The vehicle's name as it was, and as it is to be.
    old: &'l str,
    new: &'l str,
    /// The declarations that the copy takes, each with its new name.
    own: Vec<(&'l Declaration<'a>, String)>,
    /// The parameters of the script's templates, from which it builds names.
    parameters: Vec<&'l str>,
}

/// The types of declaration that the token after these can name.
fn kinds_named_after(before: &[Token]) -> &'static [&'static str] {
    let key = before.last().map(|key| key.text.to_ascii_lowercase()).unwrap_or_default();
    match key.as_str() {
        "usetemplate" => &["template"],
        "vs_vehiclescript" => &["vehicleDef"],
        "weapon" | "suspension" => &["stringMap"],
        "<" | "," => &["table", "stringMap", "entityDef"],
        _ if key.starts_with("def_") || key.starts_with("inherit") => &["entityDef", "stringMap"],
        _ if key.starts_with("table") || key.ends_with("table") => &["table"],
        _ => &[],
    }
}

/// The `old` vehicle's name is replaced where it stands as a word, and otherwise the `new` one's is put in front.
pub(super) fn respelt(name: &str, old: &str, new: &str) -> String {
    let lower = name.to_ascii_lowercase();
    let is_word = |&(at, word): &(usize, &str)| {
        !lower[..at].ends_with(char::is_alphanumeric) && !lower[at + word.len()..].starts_with(char::is_alphanumeric)
    };
    match lower.match_indices(&old.to_ascii_lowercase()).find(is_word) {
        Some((at, word)) => [&name[..at], new, &name[at + word.len()..]].concat(),
        None => format!("{new}_{name}"),
    }
}

/// The name, or else the first that is not taken with a number after the `gap`.
pub(super) fn unused(name: &str, gap: char, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit()).strip_suffix(gap).unwrap_or(name);
    let numbered = (2..).map(|number: usize| format!("{stem}{gap}{number}"));
    [name.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

impl<'l, 'a> Renamer<'l, 'a> {
    fn respelt(&self, name: &str) -> String {
        respelt(name, self.old, self.new)
    }

    fn take(&mut self, declaration: &'l Declaration<'a>, name: String) {
        if self.own.iter().all(|own| own.0.at != declaration.at) {
            self.own.push((declaration, name));
        }
    }

    /// Takes the tables that a taken entityDef names, and the templates that lie beside it, however indirectly.
    fn take_what_entities_use(&mut self) {
        let mut next = 0;
        while let Some(&(user, _)) = self.own.get(next) {
            next += 1;
            let body = if user.at.file > 0 { self.library.body(user) } else { &[] };
            for (index, token) in body.iter().enumerate() {
                let kinds = kinds_named_after(&body[..index]);
                let used = kinds.iter().find_map(|kind| self.library.find(kind, &token.text));
                let is_gears = |used: &Declaration| used.is("table") && body[index - 1].text.starts_with("table_gear");
                if let Some(used) =
                    used.filter(|used| is_gears(used) || used.is("template") && used.at.file == user.at.file)
                {
                    self.take(used, self.respelt(used.name));
                }
            }
        }
    }

    /// Whether a template can make `name` of `pattern`, by putting something in the place of its parameters.
    fn can_build(&self, pattern: &str, name: &str) -> bool {
        let marked =
            self.parameters.iter().fold(pattern.to_owned(), |marked, parameter| marked.replace(parameter, "\0"));
        let marked = marked.to_ascii_lowercase();
        let name = name.to_ascii_lowercase();
        let pieces: Vec<&str> = marked.split('\0').collect();
        let [first, middle @ .., last] = &pieces[..] else { return false };
        let inside = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
        let is_all_parameters = pieces.iter().all(|piece| piece.is_empty());
        !is_all_parameters
            && middle.iter().try_fold(inside, |rest, piece| Some(Some(rest?.split_once(piece)?.1))).flatten().is_some()
    }

    /// What `token` is to be, if it names one of the copy's own declarations.
    fn new_text(&self, before: &[Token], token: &Token) -> Option<String> {
        let kinds = Some(kinds_named_after(before)).filter(|kinds| token.is_text() && !kinds.is_empty())?;
        // An argument may name anything, and a model is as a rule named as the vehicle's entityDef is.
        let is_argument = before.last().is_some_and(|mark| mark.is("<") || mark.is(","));
        if is_argument && self.library.find("model", &token.text).is_some() {
            return None;
        }
        let own = || self.own.iter().filter(|own| kinds.iter().any(|kind| own.0.is(kind)));
        if let Some((_, name)) = own().find(|own| own.0.name.eq_ignore_ascii_case(&token.text)) {
            return Some(name.clone());
        }
        let is_pattern = self.parameters.iter().any(|parameter| token.text.contains(parameter));
        let pattern = Some(self.respelt(&token.text)).filter(|_| is_pattern)?;
        own()
            .any(|(old, new)| self.can_build(&token.text, old.name) && self.can_build(&pattern, new))
            .then_some(pattern)
    }

    fn changes(&self, declaration: &Declaration<'a>) -> Vec<(Range<usize>, String)> {
        let body = self.library.body(declaration);
        let uses = body
            .iter()
            .enumerate()
            .filter_map(|(index, token)| Some((token.source.range(), self.new_text(&body[..index], token)?)));
        let name =
            self.own.iter().find(|own| own.0.at == declaration.at && declaration.name_at.start > declaration.at.start);
        uses.chain(name.map(|own| (declaration.name_at.range(), own.1.clone()))).collect()
    }

    /// A declaration from another file than the script, by itself.
    fn excerpt(&self, declaration: &Declaration<'a>) -> String {
        let extent = self.library.extent(declaration);
        let start = extent.start;
        let changes =
            self.changes(declaration).into_iter().map(|(range, new)| (range.start - start..range.end - start, new));
        spliced(extent.of(self.library.texts), changes)
    }
}

fn parameters<'l>(library: &'l Library) -> Vec<&'l str> {
    let lists = library.all("template").filter(|template| template.at.file == 0).flat_map(|template| {
        let from_list = library.body(template).iter().skip_while(|token| !token.is("parameters")).skip(1);
        let list: Vec<_> = from_list.take_while(|token| !token.is(">")).collect();
        let names = list.windows(2).filter(|pair| !pair[0].is("=") && pair[1].is_text() && !pair[1].text.is_empty());
        names.map(|pair| &*pair[1].text).collect::<Vec<_>>()
    });
    let mut all: Vec<&str> = lists.collect();
    all.sort_by_key(|name| (std::cmp::Reverse(name.len()), *name));
    all.dedup();
    all
}

/// `vehicle` is the vehicleDef that takes the name `new`. Any others in the script are named after it.
pub(super) fn renamed(library: &Library, vehicle: &str, new: &str, variant: &str) -> Renamed {
    let mut renamer = Renamer { library, old: vehicle, new, own: Vec::new(), parameters: parameters(library) };
    let in_script = || library.declarations.iter().filter(|declaration| declaration.at.file == 0);
    for vehicle in in_script().filter(|declaration| declaration.is("vehicleDef")) {
        let name = renamer.respelt(vehicle.name);
        if let Some(entity) = library.entity_of(vehicle.name) {
            let is_namesake = entity.name.eq_ignore_ascii_case(&format!("vehicle_{}", vehicle.name));
            renamer.take(entity, if is_namesake { format!("vehicle_{name}") } else { renamer.respelt(entity.name) });
        }
        renamer.take(vehicle, name);
    }
    renamer.take_what_entities_use();
    let is_renamed = |it: &&Declaration| ["table", "template", "entityDef", "stringMap"].iter().any(|kind| it.is(kind));
    for declaration in in_script().filter(is_renamed) {
        renamer.take(declaration, renamer.respelt(declaration.name));
    }
    let script = spliced(&library.texts[0].text, in_script().flat_map(|declaration| renamer.changes(declaration)));
    let elsewhere: Vec<_> = renamer.own.iter().map(|own| own.0).filter(|own| own.at.file > 0).collect();
    let definition = elsewhere.first().map(|entity| {
        let end = line_end(&library.texts[entity.at.file].text).unwrap_or("\n");
        elsewhere.iter().rev().map(|own| renamer.excerpt(own) + end).collect::<Vec<_>>().join(end)
    });
    Renamed { script, definition, variant: if variant.is_empty() { String::new() } else { renamer.respelt(variant) } }
}
