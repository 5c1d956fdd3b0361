//! The text of a scene, a resource or a project: sections of pairs, with where each stands. Values stay unparsed.

use std::ops::Range;

use crate::{
    document::{Text, lines::line_at},
    model::Problem,
};

#[derive(Debug, Clone)]
pub(super) struct Pair<'a> {
    pub key: &'a str,
    pub value: &'a str,
    pub start: usize,
    pub span: Range<usize>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Section<'a> {
    pub tag: &'a str,
    pub header: Range<usize>,
    pub attributes: Vec<Pair<'a>>,
    pub pairs: Vec<Pair<'a>>,
}

impl<'a> Section<'a> {
    /// Without its quotes.
    pub fn attribute(&self, key: &str) -> Option<&'a str> {
        self.attributes.iter().find(|pair| pair.key == key).map(|pair| unquoted(pair.value))
    }

    /// The last counts.
    pub fn pair(&self, key: &str) -> Option<&Pair<'a>> {
        self.pairs.iter().rfind(|pair| pair.key == key)
    }

    pub fn end(&self) -> usize {
        self.pairs.last().map_or(self.header.end, |pair| pair.span.end)
    }
}

pub(super) fn unquoted(value: &str) -> &str {
    value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(value)
}

/// `Name(a, b)` as its name and its arguments.
pub(super) fn call(value: &str) -> Option<(&str, impl Iterator<Item = &str>)> {
    let (name, rest) = value.strip_suffix(')')?.split_once('(')?;
    Some((name.trim(), rest.split(',').map(str::trim).filter(|argument| !argument.is_empty())))
}

/// Godot takes `1.` and `1e3`, and neither `.5` nor `+5`.
pub(super) fn number(value: &str) -> Option<f32> {
    let begins_well = value.strip_prefix('-').unwrap_or(value).starts_with(|first: char| first.is_ascii_digit());
    value.parse().ok().filter(|number: &f32| begins_well && number.is_finite())
}

pub(super) fn numbers(value: &str) -> Option<Vec<f32>> {
    call(value)?.1.map(number).collect()
}

/// As Godot writes one inside a vector: the shortest digits that give it back.
pub(super) fn spelt(number: f32) -> String {
    match format!("{number:e}").split_once("e-") {
        Some((digits, exponent)) if number.abs() < 1e-4 => format!("{digits}e-{exponent:0>2}"),
        _ => (number + 0.0).to_string(),
    }
}

/// As Godot writes one by itself.
pub(super) fn spelt_alone(number: f32) -> String {
    let text = spelt(number);
    if text.contains(['.', 'e']) { text } else { text + ".0" }
}

/// A fault at an offset in one of a vehicle's texts.
pub(super) fn located(problem: Problem, texts: &[Text], text: usize, offset: usize) -> Problem {
    let companion = (text > 0).then(|| texts[text].file.display().to_string());
    Problem { companion, ..problem.on_line(line_at(&texts[text].text, offset)) }
}

type Fault = (usize, &'static str);

struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

/// The first section has no tag, and holds any pairs that come before a header.
pub(super) fn parse(text: &str) -> Result<Vec<Section<'_>>, Fault> {
    let mut scanner = Scanner { text, at: 0 };
    let mut sections = Vec::new();
    let mut section = Section::default();
    loop {
        match scanner.next() {
            None => break,
            Some(b'[') => sections.push(std::mem::replace(&mut section, scanner.header()?)),
            Some(_) => section.pairs.push(scanner.pair("this line has no `=`")?),
        }
    }
    sections.push(section);
    Ok(sections)
}

impl<'a> Scanner<'a> {
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn skip(&mut self, skips: impl Fn(u8) -> bool) {
        while self.peek().is_some_and(&skips) {
            self.at += 1;
        }
    }

    /// The next byte that is no space and no comment.
    fn next(&mut self) -> Option<u8> {
        loop {
            self.skip(|byte| byte <= b' ');
            if self.peek() != Some(b';') {
                return self.peek();
            }
            self.skip(|byte| byte != b'\n');
        }
    }

    fn header(&mut self) -> Result<Section<'a>, Fault> {
        let start = self.at;
        self.at += 1;
        self.skip(|byte| byte > b' ' && byte != b']');
        let mut section = Section { tag: &self.text[start + 1..self.at], ..Section::default() };
        while self.next().ok_or((start, "this `[` is never closed"))? != b']' {
            section.attributes.push(self.pair("this header has a word with no `=`, or lacks its `]`")?);
        }
        self.at += 1;
        Ok(Section { header: start..self.at, ..section })
    }

    fn pair(&mut self, no_equals: &'static str) -> Result<Pair<'a>, Fault> {
        let start = self.at;
        match self.peek() {
            Some(b'"') => self.string()?,
            Some(b'#') => {
                return Err((start, "`#` starts no comment here, and Godot would lose the key after it. Use `;`"));
            }
            _ => self.skip(|byte| !b"=\n[]".contains(&byte)),
        }
        let key = unquoted(self.text[start..self.at].trim_end());
        if self.next() != Some(b'=') {
            return Err((start, no_equals));
        }
        self.at += 1;
        self.skip(|byte| byte == b' ' || byte == b'\t');
        let from = self.at;
        self.value()?;
        match self.at > from {
            true => Ok(Pair { key, value: &self.text[from..self.at], start, span: from..self.at }),
            false => Err((start, "this key has no value")),
        }
    }

    /// It ends at the first space that is in no string and no bracket.
    fn value(&mut self) -> Result<(), Fault> {
        let start = self.at;
        let mut depth = 0usize;
        while let Some(byte) = self.peek() {
            match byte {
                b'"' => {
                    self.string()?;
                    continue;
                }
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' if depth > 0 => depth -= 1,
                b']' | b';' | ..=b' ' if depth == 0 => return Ok(()),
                _ => {}
            }
            self.at += 1;
        }
        if depth == 0 { Ok(()) } else { Err((start, "a bracket in this value is never closed")) }
    }

    fn string(&mut self) -> Result<(), Fault> {
        let start = self.at;
        loop {
            self.at += 1;
            self.skip(|byte| byte != b'"' && byte != b'\\');
            match self.peek() {
                Some(b'"') => break,
                Some(_) => self.at += 1,
                None => return Err((start, "this string is never closed")),
            }
        }
        self.at += 1;
        Ok(())
    }
}
