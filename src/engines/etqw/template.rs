//! Writing out `useTemplate`. The game replaces text. Doing so token by token gives the same, and keeps each value's place.

use super::{
    base::HINT,
    lexer::{Cursor, Place, Sort, Token},
    library::{Declaration, Library, Missing},
};
use crate::model::Problem;

/// The game's own limit, for one declaration.
const MAX_USES: usize = 100;
/// What templates and includes may produce for one vehicle, with each token counted as at least 16 bytes.
const MAX_BYTES: usize = 8 << 20;
const MAX_PARAMETERS: usize = 64;
const MAX_NESTED_CONDITIONS: usize = 32;

/// A parameter's name, and what it stands for.
type Binding<'a> = (String, Token<'a>);

struct Expansion<'l, 'a> {
    library: &'l Library<'a>,
    missing: &'l mut Vec<Missing>,
    /// The uses that are being written out, each as its template's name and its arguments.
    open: Vec<(&'a str, Vec<String>)>,
    uses: usize,
    out: Vec<Token<'a>>,
}

impl<'a> Library<'a> {
    /// The declaration's body, with its braces. A template that is `missing` gives nothing.
    pub fn expand(&self, declaration: &Declaration, missing: &mut Vec<Missing>) -> Result<Vec<Token<'a>>, Problem> {
        let mut expansion = Expansion { library: self, missing, open: Vec::new(), uses: 0, out: Vec::new() };
        expansion.copy(self.cursor(self.body(declaration), declaration.at), None)?;
        Ok(expansion.out)
    }

    fn spend(&self, bytes: usize, at: Place) -> Result<(), Problem> {
        self.produced.set(self.produced.get().saturating_add(bytes.max(16)));
        match self.produced.get() > MAX_BYTES {
            true => Err(at.error(self.texts, format!("templates and includes give more than {} MB", MAX_BYTES >> 20))),
            false => Ok(()),
        }
    }

    /// Replaces each parameter in turn, wherever its name is a part of the text.
    fn substitute(&self, token: &mut Token<'a>, bindings: &[Binding<'a>]) -> Result<(), Problem> {
        self.spend(token.text.len(), token.at)?;
        for (name, argument) in bindings {
            if mentions(token, name) {
                let count = token.text.matches(name.as_str()).count();
                self.spend(count * argument.text.len() + token.text.len(), token.at)?;
                if token.text == *name && !token.built && !argument.built {
                    token.source = argument.source;
                    token.template = argument.template;
                } else {
                    token.built = true;
                }
                token.text = token.text.replace(name.as_str(), &argument.text).into();
            }
        }
        Ok(())
    }
}

impl<'a> Expansion<'_, 'a> {
    fn copy(&mut self, mut cursor: Cursor<'_, 'a>, site: Option<Place>) -> Result<(), Problem> {
        let library = self.library;
        while let Some(token) = cursor.next() {
            if token.is("useTemplate") {
                let name = cursor.text("a template's name")?;
                let arguments = listed(&mut cursor, |cursor| cursor.text("an argument or `>`").cloned())?;
                self.count(token.at)?;
                self.write_out(name, arguments, site.unwrap_or(Place { end: cursor.last.end, ..token.at }))?;
            } else if let Some(name) = token.included() {
                let absent =
                    || token.at.error(library.texts, format!("the included file `{name}` was not found. {HINT}"));
                let file = library.included(name).ok_or_else(absent)?;
                self.count(token.at)?;
                library.spend(16 * library.tokens[file].len(), token.at)?;
                self.copy(library.cursor(&library.tokens[file], token.at), site)?;
            } else if token.sort != Sort::Raw {
                self.out.push(Token { site, ..token.clone() });
            }
        }
        Ok(())
    }

    fn count(&mut self, at: Place) -> Result<(), Problem> {
        self.uses += 1;
        let message = || format!("one declaration may use templates at most {MAX_USES} times");
        if self.uses > MAX_USES { Err(at.error(self.library.texts, message())) } else { Ok(()) }
    }

    fn write_out(&mut self, name: &Token<'a>, arguments: Vec<Token<'a>>, site: Place) -> Result<(), Problem> {
        let library = self.library;
        let Some(template) = library.find("template", &name.text) else {
            self.missing.push(Missing { kind: "template", name: name.text.to_string(), at: name.at });
            return Ok(());
        };
        let this = (template.name, arguments.iter().map(|argument| argument.text.to_string()).collect());
        if self.open.contains(&this) {
            let circle = self.open.iter().chain([&this]).map(|open| open.0).collect::<Vec<_>>().join(" → ");
            return Err(name.at.error(library.texts, format!("these templates use each other in a cycle: {circle}")));
        }
        let mut text = instance(library, template, arguments, name.at)?;
        text.retain(|token| token.sort != Sort::Word || !token.text.is_empty());
        self.open.push(this);
        self.copy(library.cursor(&text, template.at), Some(site))?;
        self.open.pop();
        Ok(())
    }
}

fn mentions(token: &Token, parameter: &str) -> bool {
    // Few tokens have its first letter at all, and that is much quicker to rule out than a search is to set up.
    parameter.bytes().next().is_some_and(|first| token.text.bytes().any(|byte| byte == first))
        && token.text.contains(parameter)
}

/// The items of `< a, b >`. Stock files have commas both missing and trailing.
fn listed<'t, 'a, T>(
    cursor: &mut Cursor<'t, 'a>,
    item: impl Fn(&mut Cursor<'t, 'a>) -> Result<T, Problem>,
) -> Result<Vec<T>, Problem> {
    cursor.expect("<")?;
    let mut items = Vec::new();
    while !cursor.take(">") {
        items.push(item(cursor)?);
        cursor.take(",");
        if items.len() > MAX_PARAMETERS {
            return Err(cursor.last.error(cursor.texts, format!("a template has at most {MAX_PARAMETERS} parameters")));
        }
    }
    Ok(items)
}

/// The template's text for these arguments, with any templates that it uses not yet written out.
fn instance<'a>(
    library: &Library<'a>,
    template: &Declaration<'a>,
    arguments: Vec<Token<'a>>,
    used_at: Place,
) -> Result<Vec<Token<'a>>, Problem> {
    library.spend(16 * library.body(template).len(), used_at)?;
    let (mut cursor, _) = library.cursor(library.body(template), template.at).block()?;
    let mut parameters = Vec::new();
    let mut text = Vec::new();
    let mut commands = Vec::new();
    while !cursor.rest.is_empty() {
        if cursor.take("parameters") {
            parameters = listed(&mut cursor, |cursor| {
                let name = cursor.text("a parameter's name or `>`")?;
                Ok((name, cursor.take("=").then(|| cursor.text("a default value")).transpose()?))
            })?;
        } else if cursor.take("text") {
            text.extend_from_slice(cursor.block()?.0.rest);
        } else if cursor.take("commands") {
            commands.push(cursor.block()?.0);
        } else {
            return Err(cursor.wanted("`parameters`, `text` or `commands`"));
        }
    }
    let given = arguments.len();
    let mut arguments = arguments.into_iter();
    let mut bindings = Vec::new();
    let miscounted = || {
        let message = format!("`{}` takes {} arguments, and is given {given}", template.name, parameters.len());
        used_at.error(library.texts, message)
    };
    for (name, default) in &parameters {
        let argument = match arguments.next() {
            Some(argument) => argument,
            None => {
                let mut default = Token { template: Some(template.name), ..default.ok_or_else(miscounted)?.clone() };
                library.substitute(&mut default, &bindings)?;
                default
            }
        };
        bindings.extend((!name.text.is_empty()).then(|| (name.text.to_string(), argument)));
    }
    if arguments.next().is_some() {
        return Err(miscounted());
    }
    commands.into_iter().try_for_each(|commands| run(commands, &bindings, &mut text, 0))?;
    for (name, argument) in &mut bindings {
        // An argument that fills several places cannot be edited for one of them.
        argument.built |= text.iter().filter(|token| mentions(token, name)).count() > 1;
    }
    for token in text.iter_mut() {
        token.template = Some(template.name);
        if token.is_text() {
            library.substitute(token, &bindings)?;
        }
    }
    Ok(text)
}

fn run<'a>(
    mut cursor: Cursor<'_, 'a>,
    bindings: &[Binding],
    text: &mut Vec<Token<'a>>,
    depth: usize,
) -> Result<(), Problem> {
    if depth > MAX_NESTED_CONDITIONS {
        return Err(cursor.last.error(cursor.texts, format!("conditions nest more than {MAX_NESTED_CONDITIONS} deep")));
    }
    while !cursor.rest.is_empty() {
        if cursor.take("append") {
            text.extend_from_slice(cursor.block()?.0.rest);
            continue;
        } else if !cursor.take("if") {
            return Err(cursor.wanted("`append` or `if`"));
        }
        cursor.expect("(")?;
        let name = cursor.text("a parameter's name")?;
        let equal = cursor.take("==");
        if !equal && !cursor.take("!=") {
            return Err(cursor.wanted("`==` or `!=`"));
        }
        let other = cursor.text("a value to compare with")?;
        cursor.expect(")")?;
        let unknown = || name.at.error(cursor.texts, format!("the template has no parameter `{:.60}`", name.text));
        let bound = bindings.iter().find(|binding| binding.0.eq_ignore_ascii_case(&name.text)).ok_or_else(unknown)?;
        let inside = cursor.block()?.0;
        if bound.1.text.eq_ignore_ascii_case(&other.text) == equal {
            run(inside, bindings, text, depth + 1)?;
        }
    }
    Ok(())
}
