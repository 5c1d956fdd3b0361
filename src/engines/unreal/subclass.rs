//! A variant, which is a class that extends the original.

use super::{family, rename, search::Search, syntax};
use crate::{
    document::{
        Text,
        game::{Finder, Request},
        lines::line_end,
        storage,
    },
    model::Problem,
};

/// Where a class of this name already is. The compiler finds a class by its name alone, whatever its package.
fn namesake(name: &str, request: &Request) -> Option<String> {
    let texts = request.files.texts;
    let files = [request.file.to_owned(), storage::real(&texts[0].file)];
    let finder = Finder::at(files.iter().filter_map(|file| Some(file.parent()?.to_owned()))).with_bases();
    let declares = |text: &&Text| syntax::declaration(&text.text).is_ok_and(|it| it.name.eq_ignore_ascii_case(name));
    let found = texts.iter().find(declares).cloned().or_else(|| Search::new(&finder).class(name));
    let is_the_games = || family::is_stock(name) || rename::is_ancestor(name, texts);
    found.map(|text| text.file.display().to_string()).or_else(|| is_the_games().then(|| "the game".to_owned()))
}

/// The subclass, then the original and its companions.
pub(super) fn texts(request: &Request) -> Result<Vec<Text>, Problem> {
    let original = &request.files.texts[0];
    let name = request.new_name.unwrap_or_default();
    let parent = syntax::declaration(&original.text).map_err(|fault| Problem::error(fault.1))?.name;
    if let Some(place) = namesake(name, request) {
        return Err(Problem::error(format!("the name `{name}` is taken by a class in {place}. Choose another")));
    }
    let filed = storage::real(&original.file);
    if !filed.file_name().is_some_and(|file| file.eq_ignore_ascii_case(format!("{parent}.uc"))) {
        return Err(Problem::error(format!("a subclass would not find `{parent}`, whose file must be `{parent}.uc`")));
    }
    let declaration = format!("class {name} extends {parent};");
    let lines = [declaration.as_str(), "", "defaultproperties", "{", "}", ""];
    let text = lines.join(line_end(&original.text).unwrap_or("\r\n"));
    let subclass = Text { text: text.into(), ..original.bound_for(request.file) };
    Ok([subclass].into_iter().chain(request.files.texts.iter().cloned()).collect())
}
