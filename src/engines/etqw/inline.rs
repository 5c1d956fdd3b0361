//! Writing out what a `useTemplate` gives, in its place.

use super::{
    lexer::{Place, Sort},
    library::{Declaration, Library},
    splice::Change,
};
use crate::document::lines::{indent_at, line_end};

/// Writes out the `useTemplate` at `site`, laid out as the template is.
pub(super) fn inline(library: &Library, site: Place) -> Result<Change, String> {
    let texts = library.texts;
    let before = |declaration: &&Declaration| declaration.at.file == site.file && declaration.at.start < site.start;
    let user = library.declarations.iter().rfind(before).ok_or("the template's user was not found")?;
    let mut missing = Vec::new();
    let tokens = library.expand(user, &mut missing).map_err(|problem| problem.message)?;
    if let Some(missing) = missing.first() {
        return Err(format!("the template `{}` was not found, so this cannot be written out", missing.name));
    }
    let text = &texts[site.file].text;
    let margin = format!("{}{}", line_end(text).unwrap_or("\n"), indent_at(text, site.start));
    let mut out = String::new();
    let mut depth = 0usize;
    let mut previous = None::<Place>;
    for token in tokens.iter().filter(|token| token.site == Some(site)) {
        depth = depth.saturating_sub(usize::from(token.is("}")));
        if let Some(previous) = previous {
            let gap =
                texts[token.at.file].text.get(previous.end..token.at.start).filter(|_| previous.file == token.at.file);
            match gap.filter(|gap| gap.chars().all(|letter| letter == ' ' || letter == '\t')) {
                Some(gap) => out += gap,
                None => out += &format!("{margin}{}", "\t".repeat(depth)),
            }
        }
        let quote = if token.sort == Sort::Quoted || token.text.contains(char::is_whitespace) { "\"" } else { "" };
        out += &format!("{quote}{}{quote}", token.text);
        depth += usize::from(token.is("{"));
        previous = Some(token.at);
    }
    Ok((site, out))
}
