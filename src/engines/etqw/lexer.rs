//! Text as tokens that remember where they are written.

use std::{borrow::Cow, ops::Range};

use crate::{
    document::{Text, lines::line_at},
    model::{Problem, quantity},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Word,
    Quoted,
    /// A bracket, a comma or a comparison.
    Mark,
    /// A line of the preprocessor's, or a `<% %>` block.
    Raw,
}

/// Bytes of one of the texts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Place {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

#[derive(Debug, Clone)]
pub(super) struct Token<'a> {
    /// Without its quotes.
    pub text: Cow<'a, str>,
    pub sort: Sort,
    /// Where it stands, quotes and all.
    pub at: Place,
    /// Where its text is written, without quotes. For a template's parameter, that is the argument.
    pub source: Place,
    /// The template that holds `source`.
    pub template: Option<&'a str>,
    /// Whether parameters have made it other than what `source` says.
    pub built: bool,
    /// The outermost `useTemplate` that brought it.
    pub site: Option<Place>,
}

impl Place {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn of(self, texts: &[Text]) -> &str {
        &texts[self.file].text[self.range()]
    }

    /// The problem, with this file and line.
    pub fn locate(self, texts: &[Text], problem: Problem) -> Problem {
        let text = &texts[self.file];
        let companion = (self.file > 0).then(|| text.file.display().to_string());
        Problem { companion, ..problem.on_line(line_at(&text.text, self.start)) }
    }

    pub fn error(self, texts: &[Text], message: impl Into<String>) -> Problem {
        self.locate(texts, Problem::error(message))
    }
}

impl Token<'_> {
    /// Whether it is this mark, or this bare word in any letter case.
    pub fn is(&self, word: &str) -> bool {
        self.sort != Sort::Quoted && self.text.eq_ignore_ascii_case(word)
    }

    /// Whether it can be a name or a value.
    pub fn is_text(&self) -> bool {
        matches!(self.sort, Sort::Word | Sort::Quoted)
    }

    /// The file that an `#include` names.
    pub fn included(&self) -> Option<&str> {
        let line = self.text.strip_prefix('#').filter(|_| self.sort == Sort::Raw)?.trim_start();
        line.get(..7).filter(|word| word.eq_ignore_ascii_case("include"))?;
        line.split(['"', '<', '>']).nth(1)
    }
}

pub(super) fn tokens(texts: &[Text], file: usize) -> Result<Vec<Token<'_>>, Problem> {
    let text = &*texts[file].text;
    let mut all = Vec::with_capacity(texts[file].text.len() / 12);
    let is_space = |letter: char| letter <= ' ' || letter.is_whitespace() || letter == '\u{feff}';
    let is_mark = |letter: char| matches!(letter, '{' | '}' | '<' | '>' | '(' | ')' | ',' | '=' | '!');
    let mut rest = text.trim_start_matches(is_space);
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let unclosed = |what| Place { file, start, end: start }.error(texts, format!("this {what} is never closed"));
        let line_end = || rest.find(['\n', '\r']).unwrap_or(rest.len());
        let (sort, length) = match rest.as_bytes() {
            [b'/', b'/', ..] => (None, line_end()),
            [b'/', b'*', ..] => (None, 4 + rest[2..].find("*/").ok_or_else(|| unclosed("comment"))?),
            [b'<', b'%', ..] => (Some(Sort::Raw), 4 + rest[2..].find("%>").ok_or_else(|| unclosed("`<%`"))?),
            [b'#', ..] => (Some(Sort::Raw), line_end()),
            [b'"', ..] => {
                let end = rest[1..]
                    .bytes()
                    .position(|byte| matches!(byte, b'"' | b'\n' | b'\r'))
                    .filter(|&end| rest[1 + end..].starts_with('"'));
                (Some(Sort::Quoted), 2 + end.ok_or_else(|| unclosed("quotation mark"))?)
            }
            [b'=' | b'!', b'=', ..] => (Some(Sort::Mark), 2),
            _ if is_mark(first) => (Some(Sort::Mark), 1),
            _ => {
                let ends = |&(at, letter): &(usize, char)| {
                    let opens = letter == '"' || matches!(rest.as_bytes()[at..], [b'/', b'/' | b'*', ..]);
                    opens || is_space(letter) || is_mark(letter)
                };
                (Some(Sort::Word), rest.char_indices().find(ends).map_or(rest.len(), |end| end.0))
            }
        };
        if let Some(sort) = sort {
            let at = Place { file, start, end: start + length };
            let quote = usize::from(sort == Sort::Quoted);
            let source = Place { file, start: at.start + quote, end: at.end - quote };
            all.push(Token {
                text: source.of(texts).into(),
                sort,
                at,
                source,
                template: None,
                built: false,
                site: None,
            });
        }
        rest = rest[length..].trim_start_matches(is_space);
    }
    Ok(all)
}

/// Reads through tokens.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'t, 'a> {
    pub rest: &'t [Token<'a>],
    /// What is blamed when they run out.
    pub last: Place,
    pub texts: &'a [Text],
}

impl<'t, 'a> Cursor<'t, 'a> {
    pub fn next(&mut self) -> Option<&'t Token<'a>> {
        let (first, rest) = self.rest.split_first()?;
        self.rest = rest;
        self.last = first.at;
        Some(first)
    }

    /// Passes this mark or word, if it comes next.
    pub fn take(&mut self, word: &str) -> bool {
        self.rest.first().is_some_and(|token| token.is(word)) && self.next().is_some()
    }

    /// Says that `what` should come next.
    pub fn wanted(&self, what: &str) -> Problem {
        match self.rest.first() {
            Some(token) => token.at.error(self.texts, format!("expected {what}, and found `{:.60}`", token.text)),
            None => self.last.error(self.texts, format!("expected {what} after this")),
        }
    }

    pub fn expect(&mut self, mark: &str) -> Result<(), Problem> {
        if self.take(mark) { Ok(()) } else { Err(self.wanted(&format!("`{mark}`"))) }
    }

    /// A word or a string.
    pub fn text(&mut self, what: &str) -> Result<&'t Token<'a>, Problem> {
        let mut ahead = *self;
        let token = ahead.next().filter(|token| token.is_text()).ok_or_else(|| self.wanted(what))?;
        *self = ahead;
        Ok(token)
    }

    /// What lies between the braces that come next, and the closing one.
    pub fn block(&mut self) -> Result<(Self, &'t Token<'a>), Problem> {
        self.expect("{")?;
        let mut depth = 1;
        let closes = |token: &Token| {
            depth += i64::from(token.is("{")) - i64::from(token.is("}"));
            depth == 0
        };
        let end = self.rest.iter().position(closes);
        let end = end.ok_or_else(|| self.last.error(self.texts, "this `{` is never closed"))?;
        let inside = Self { rest: &self.rest[..end], ..*self };
        let close = &self.rest[end];
        self.rest = &self.rest[end + 1..];
        self.last = close.at;
        Ok((inside, close))
    }
}

/// The number that a text begins with, as the game reads it, and whether that is all of it. Junk is 0.
pub(super) fn number(text: &str) -> (f64, bool) {
    let read = |(number, rest): (f64, &str)| (number.clamp(-1e12, 1e12), matches!(rest, "" | "f"));
    quantity::split(text).map_or((0.0, text.trim().is_empty()), read)
}
