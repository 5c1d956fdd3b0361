//! A class's declaration and its `defaultproperties`, with where each thing is written. Script code is passed over.

use std::ops::Range;

use crate::model::schema::clipped;

/// No real struct is nested nearly this deep.
const DEEPEST: usize = 16;
const BLOCK: &str = "defaultproperties";

/// The byte at fault, and the cause.
pub(super) type Fault = (usize, String);

#[derive(Debug, Default)]
pub(super) struct Class<'a> {
    pub name: &'a str,
    /// Empty if it extends nothing.
    pub parent: &'a str,
    /// Where the declaration starts.
    pub start: usize,
    pub is_abstract: bool,
    pub entries: Vec<Entry<'a>>,
    pub objects: Vec<Object<'a>>,
    /// Where the first block's name starts, if there is a block.
    pub script_end: Option<usize>,
    /// Where the block's closing brace is, if there is a block.
    pub end: Option<usize>,
    /// Where lines start that are not of any known form.
    pub strays: Vec<usize>,
}

/// What stands between `Begin Object` and `End Object`.
#[derive(Debug, Default)]
pub(super) struct Object<'a> {
    pub name: &'a str,
    pub class: &'a str,
    pub entries: Vec<Entry<'a>>,
    /// Where its opening and its closing words start.
    pub start: usize,
    pub end: usize,
    /// Where its closing words end.
    pub after: usize,
}

/// `Key(index)=value`, on a line or in a struct.
#[derive(Debug)]
pub(super) struct Entry<'a> {
    pub key: &'a str,
    pub index: Option<usize>,
    pub start: usize,
    pub node: Node<'a>,
}

#[derive(Debug)]
pub(super) struct Node<'a> {
    pub span: Range<usize>,
    pub form: Form<'a>,
}

#[derive(Debug)]
pub(super) enum Form<'a> {
    /// As it is written, with any quotes. An empty one stands for zero.
    Atom(&'a str),
    /// A decompiler has left a comment in its place.
    Lost,
    /// Why the rest of the line cannot be read.
    Broken(String),
    Struct(Vec<Entry<'a>>),
    List(Vec<Node<'a>>),
}

impl Class<'_> {
    pub fn sets(&self, key: &str) -> bool {
        self.entries.iter().any(|entry| entry.key.eq_ignore_ascii_case(key))
    }
}

impl Entry<'_> {
    /// Whether it stands for all of an array, and not for an element.
    pub fn is_whole(&self) -> bool {
        match &self.node.form {
            _ if self.index.is_some() => false,
            Form::Struct(members) => members.is_empty(),
            Form::Atom(atom) => atom.is_empty(),
            Form::List(_) | Form::Lost | Form::Broken(_) => true,
        }
    }
}

struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

fn in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

impl<'a> Cursor<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|letter| !wanted(letter)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// Like [`Self::take_while`], and several times as quick. Only an ASCII byte may `stop` it.
    fn take_until(&mut self, stop: impl Fn(u8) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.bytes().position(stop).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn eat(&mut self, wanted: &str) -> bool {
        let found = self.rest().starts_with(wanted);
        self.at += if found { wanted.len() } else { 0 };
        found
    }

    fn line(&mut self) -> &'a str {
        self.take_until(|byte| matches!(byte, b'\r' | b'\n'))
    }

    /// Passes spaces and block comments, and stays on the line unless a comment leaves it.
    fn gap(&mut self) -> &'a str {
        let start = self.at;
        loop {
            self.take_while(|letter| letter.is_whitespace() && !matches!(letter, '\r' | '\n') || letter == '\u{feff}');
            if !self.eat("/*") {
                return &self.text[start..self.at];
            }
            self.at += self.rest().find("*/").map_or(self.rest().len(), |end| end + 2);
        }
    }

    /// Passes spaces, line ends and comments.
    fn blank(&mut self) {
        loop {
            self.gap();
            if self.eat("//") {
                self.line();
            } else if self.take_while(char::is_whitespace).is_empty() {
                return;
            }
        }
    }

    fn word(&mut self) -> &'a str {
        self.take_while(in_word)
    }

    /// Passes what is between these quotes, and tells whether they close on this line.
    fn quoted(&mut self, quote: char) -> bool {
        self.at += 1;
        loop {
            self.take_while(|letter| !matches!(letter, '\r' | '\n' | '\\') && letter != quote);
            if !self.eat("\\") {
                return self.eat(quote.encode_utf8(&mut [0; 4]));
            }
            _ = self.eat("\"") || self.eat("\\");
        }
    }

    /// The next word or sign of the script, or nothing at its end.
    fn token(&mut self) -> Option<&'a str> {
        self.blank();
        let start = self.at;
        let first = self.rest().chars().next()?;
        match first {
            '"' | '\'' => _ = self.quoted(first),
            '#' => _ = self.line(),
            _ if in_word(first) => _ = self.word(),
            _ => self.at += first.len_utf8(),
        }
        Some(&self.text[start..self.at])
    }

    /// Passes script up to the next opening brace or the end, and gives the word before that.
    fn word_before_brace(&mut self) -> &'a str {
        let mut last = "";
        loop {
            let code = self.take_until(|byte| matches!(byte, b'{' | b'/' | b'"' | b'\'' | b'#')).trim_end();
            if !code.is_empty() {
                last = code;
            }
            match self.rest().as_bytes() {
                [] | [b'{', ..] => return &last[last.trim_end_matches(in_word).len()..],
                [b'/', b'/', ..] => _ = self.line(),
                [b'/', b'*', ..] => _ = self.gap(),
                _ => {
                    self.token();
                    last = "";
                }
            }
        }
    }

    /// Passes `Key(index)=`, or stays where it is.
    fn key(&mut self) -> Option<(&'a str, Option<usize>)> {
        let start = self.at;
        let key = self.word();
        self.gap();
        let mut index = None;
        let mut sound = !key.is_empty();
        if self.eat("(") || self.eat("[") {
            self.gap();
            let digits = self.take_while(|letter| letter.is_ascii_digit());
            index = Some(digits.parse().unwrap_or(usize::MAX));
            self.gap();
            sound &= !digits.is_empty() && (self.eat(")") || self.eat("]"));
            self.gap();
        }
        if sound && self.eat("=") {
            return Some((clipped(key), index));
        }
        self.at = start;
        None
    }

    fn atom(&mut self, nested: bool) -> Result<&'a str, String> {
        let start = self.at;
        while let Some(letter) = self.rest().chars().next() {
            match letter {
                '"' if self.quoted('"') => break,
                '"' => return Err("these quotes are not closed".to_owned()),
                '\r' | '\n' | '}' | ';' => break,
                ',' | ')' if nested => break,
                '/' if self.rest().starts_with("//") || self.rest().starts_with("/*") => break,
                _ => self.at += letter.len_utf8(),
            }
        }
        let atom = self.text[start..self.at].trim_end_matches(|letter: char| letter.is_whitespace() || letter == ',');
        self.at = start + atom.len();
        Ok(atom)
    }

    fn value(&mut self, depth: usize) -> Result<Node<'a>, String> {
        let before = self.at;
        let gap = self.gap();
        let start = self.at;
        let form = match self.eat("(") {
            true if depth == DEEPEST => return Err(format!("its brackets are nested more than {DEEPEST} deep")),
            true => self.bracketed(depth + 1)?,
            false => match self.atom(depth > 0)? {
                "" if gap.contains("not detected") => return Ok(Node { span: before..self.at, form: Form::Lost }),
                atom => Form::Atom(atom),
            },
        };
        Ok(Node { span: start..self.at, form })
    }

    fn bracketed(&mut self, depth: usize) -> Result<Form<'a>, String> {
        let mut members = Vec::<Entry>::new();
        let mut items = Vec::new();
        loop {
            self.blank();
            let start = self.at;
            match (self.key(), self.value(depth)?, members.last()) {
                (Some((key, index)), node, _) => members.push(Entry { key, index, start, node }),
                (None, item, None) => items.push(item),
                (None, Node { form: Form::Atom(""), .. }, _) => {}
                (None, item, Some(last)) => {
                    let both = &self.text[last.node.span.start..item.span.end];
                    return Err(decimal_comma(both).unwrap_or_else(|| "a member of it has no name".to_owned()));
                }
            }
            self.blank();
            if self.eat(")") {
                break;
            } else if !self.eat(",") {
                return Err("a bracket is not closed, or a comma is missing".to_owned());
            }
        }
        let empty = matches!(items[..], [Node { form: Form::Atom(""), .. }]);
        Ok(if members.is_empty() && !empty { Form::List(items) } else { Form::Struct(members) })
    }

    /// A line's value. A fault in it spoils that line alone, as in the engine.
    fn entry(&mut self, start: usize, (key, index): (&'a str, Option<usize>)) -> Entry<'a> {
        let from = self.at;
        let node = self.value(0).unwrap_or_else(|why| {
            self.at = from;
            self.line();
            Node { span: from..self.at, form: Form::Broken(why) }
        });
        self.take_while(|letter| matches!(letter, ')' | ',' | ';' | ' ' | '\t'));
        Entry { key, index, start, node }
    }

    /// Passes these two words, or stays where it is.
    fn words(&mut self, first: &str, second: &str) -> bool {
        let start = self.at;
        let found = self.word().eq_ignore_ascii_case(first) && {
            self.gap();
            self.word().eq_ignore_ascii_case(second)
        };
        self.at = if found { self.at } else { start };
        found
    }

    fn object_header(&mut self, start: usize) -> Object<'a> {
        let mut object = Object { start, ..Object::default() };
        loop {
            self.gap();
            let from = self.at;
            let key = self.key().map_or("", |key| key.0);
            self.gap();
            let value = self.take_while(|letter| in_word(letter) || "\".'-".contains(letter)).trim_matches('"');
            if key.eq_ignore_ascii_case("name") {
                object.name = value;
            } else if key.eq_ignore_ascii_case("class") {
                object.class = last_part(value);
            } else {
                self.at = from;
                return object;
            }
        }
    }

    fn block(&mut self, class: &mut Class<'a>) -> Result<(), Fault> {
        let opening = self.at;
        let mut open = Vec::<Object>::new();
        loop {
            self.blank();
            let start = self.at;
            if self.rest().is_empty() || self.eat("}") {
                return match open.last() {
                    Some(object) => Err((object.start, format!("the object `{}` has no `End Object`", object.name))),
                    None if start == self.at => Err((opening, "`defaultproperties` has no closing brace".to_owned())),
                    None => {
                        class.end = Some(start);
                        Ok(())
                    }
                };
            } else if let Some(key) = self.key() {
                open.last_mut().map_or(&mut class.entries, |object| &mut object.entries).push(self.entry(start, key));
            } else if self.words("begin", "object") {
                open.push(self.object_header(start));
            } else if self.words("end", "object") || self.words("object", "end") {
                let object = open.pop().ok_or((start, "this ends an object that was never begun".to_owned()))?;
                class.objects.push(Object { end: start, after: self.at, ..object });
            } else {
                class.strays.push(start);
                self.line();
            }
        }
    }
}

/// The complaint about a number like `3,5`, if this is one.
pub(super) fn decimal_comma(text: &str) -> Option<String> {
    let (whole, fraction) = text.split_once(',')?;
    let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    (digits(whole.trim_start_matches(['-', '+'])) && digits(fraction))
        .then(|| format!("`{text}` has a decimal comma: write `{whole}.{fraction}`"))
}

/// The dotted parts of what `Class'Package.Group.Name'` or a bare name refers to, from the last.
pub(super) fn parts(reference: &str) -> impl Iterator<Item = &str> {
    reference.split('\'').nth(1).unwrap_or(reference).trim_matches('"').rsplit('.').map(str::trim)
}

/// The class that a reference to a sub-object names, as in `Package.Class.Object`.
pub(super) fn owner(reference: &str) -> Option<&str> {
    parts(reference).nth(1)
}

/// Where a `part` that was cut from this text lies in it.
pub(super) fn span_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

pub(super) fn last_part(reference: &str) -> &str {
    parts(reference).next().unwrap_or_default()
}

/// The class without its defaults.
pub(super) fn declaration(text: &str) -> Result<Class<'_>, Fault> {
    let mut cursor = Cursor { text, at: 0 };
    let mut class = Class::default();
    let is = |token: &str, word: &str| token.eq_ignore_ascii_case(word);
    let name = std::iter::from_fn(|| cursor.token()).find(|token| is(token, "class")).and_then(|_| cursor.token());
    let undeclared = || (0, "it declares no class, as in `class Name extends Parent;`".to_owned());
    class.name = name.filter(|name| name.starts_with(in_word)).ok_or_else(undeclared)?;
    class.start = cursor.at;
    let mut last = "";
    while let Some(token) = cursor.token().filter(|token| *token != ";" && !is(token, BLOCK)) {
        if is(last, "extends") || is(last, "expands") || last == "." {
            class.parent = token;
        }
        class.is_abstract |= is(token, "abstract");
        last = token;
    }
    Ok(class)
}

fn is_misspelt_block(word: &str) -> bool {
    const SLIPS: usize = 3;
    word.len().abs_diff(BLOCK.len()) <= SLIPS && strsim::damerau_levenshtein(&word.to_lowercase(), BLOCK) <= SLIPS
}

pub(super) fn parse(text: &str) -> Result<Class<'_>, Fault> {
    parse_skipping(text, None)
}

/// `script_end` is that of an earlier parse of the same text.
pub(super) fn parse_skipping(text: &str, script_end: Option<usize>) -> Result<Class<'_>, Fault> {
    let mut class = declaration(text)?;
    let mut cursor = Cursor { text, at: script_end.unwrap_or(class.start) };
    loop {
        let word = cursor.word_before_brace();
        match (word.eq_ignore_ascii_case(BLOCK), cursor.eat("{")) {
            (true, true) => {
                class.script_end.get_or_insert(span_in(text, word).start);
                cursor.block(&mut class)?;
            }
            (true, false) => return Err((text.len(), format!("`{BLOCK}` has no opening brace"))),
            (false, true) if is_misspelt_block(word) => {
                return Err((cursor.at - 1, format!("this block is called `{word}`. Did you mean `{BLOCK}`?")));
            }
            (false, true) => {}
            (false, false) => return Ok(class),
        }
    }
}
