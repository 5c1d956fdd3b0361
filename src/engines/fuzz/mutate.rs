//! Seeded damage. Most of it follows the tokens, so that a good share of cases gets past the parser.

use std::ops::Range;

#[rustfmt::skip]
pub const NUMBERS: &[&str] = &[
    "0", "-0", "1", "-1", "2", "3", "0.001", "1e-9", "1e-45", "64", "65", "255", "257", "1023", "65536", "1e6", "-1e6",
    "999999999", "2147483647", "-2147483648", "4294967296", "1e12", "-1e12", "9223372036854775807",
    "18446744073709551615", "3e38", "1e39", "1e308", "-1e308", "1e999", "nan", "inf", "0x10", "1_0", ".5", "5.", "+1", "0,5",
];
#[rustfmt::skip]
pub const PIECES: &[&str] = &[
    "{", "}", "(", ")", "[", "]", "<", ">", "/>", "</", "\"", "'", "\\", "=", ",", ";", ":", ".", "#", "&", "-", " ", "\t",
    "\n", "\r", "\r\n", "\0", "//", "// c\n", "/*", "*/", "/* , ) */", "<!--", "<!-- c -->", "<%", "%>", "&#10;", "()", "[]",
    "{}", "\"\"", "é", "İ", "ß", "車", "🚗", "\u{a0}", "\u{2028}", "\u{feff}", "None", "Some(1)", "null", "true", "r#",
    "estimates", "class", "declaration", "name", "#include \"common.def\"\n", "Begin Object\n", "End Object\n",
];

/// SplitMix64, so that a seed means the same case everywhere.
#[derive(Clone)]
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0xD134_2543_DE82_EF95))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) % bound.max(1) as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}

/// A word, a number or a mark. With `starts`, only one whose first byte is such.
fn token(dice: &mut Dice, text: &[u8], starts: fn(&u8) -> bool) -> Range<usize> {
    let in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte) || !byte.is_ascii();
    let at = dice.below(text.len());
    let Some(at) = (at..text.len()).chain(0..at).find(|&at| starts(&text[at])) else { return 0..0 };
    match text[at..].iter().take_while(in_word).count() {
        0 => at..at + 1,
        after => at - text[..at].iter().rev().take_while(in_word).count()..at + after,
    }
}

fn line(dice: &mut Dice, text: &[u8]) -> Range<usize> {
    let at = dice.below(text.len());
    let start = text[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    start..text[at..].iter().position(|&byte| byte == b'\n').map_or(text.len(), |end| at + end + 1)
}

/// A line with those after it that it opens, as far as indentation tells.
fn block(dice: &mut Dice, text: &[u8]) -> Range<usize> {
    let indent = |line: &[u8]| line.len() - line.trim_ascii_start().len();
    let first = line(dice, text);
    let inside = |line: &&[u8]| {
        let bracket = matches!(
            line.trim_ascii(),
            [] | [b'{' | b'}' | b')' | b']', ..] | [b'<', b'/', ..] | [b'E', b'n', b'd', ..]
        );
        indent(line) + usize::from(bracket) > indent(&text[first.clone()])
    };
    let rest = text[first.end..].split_inclusive(|&byte| byte == b'\n').take_while(inside);
    first.start..first.end + rest.map(<[u8]>::len).sum::<usize>()
}

/// A bracket, and all up to the one that closes it.
fn bracketed(dice: &mut Dice, text: &[u8]) -> Range<usize> {
    let start = token(dice, text, |byte| b"([{".contains(byte)).start;
    let mut depth = 0;
    let closes = |byte: &u8| {
        depth += i32::from(b"([{".contains(byte)) - i32::from(b")]}".contains(byte));
        depth <= 0
    };
    start..text[start..].iter().position(closes).map_or(start, |end| start + end + 1)
}

/// `seed` with a few changes, some of which take from `donor`.
pub fn text(dice: &mut Dice, seed: &[u8], donor: &[u8]) -> Vec<u8> {
    let mut text = seed.to_vec();
    for _ in 0..*dice.pick(&[1, 1, 1, 2, 2, 3, 6]) {
        let (any, number, word) = (|_: &u8| true, u8::is_ascii_digit, u8::is_ascii_alphabetic);
        let before = |range: Range<usize>| range.start..range.start;
        let unit = *dice.pick(&[line, block, bracketed]);
        let (range, new): (_, Vec<u8>) = match dice.below(20) {
            0..=4 => (token(dice, &text, number), (*dice.pick(NUMBERS)).into()),
            5 => (token(dice, &text, any), (*dice.pick(PIECES)).into()),
            6 | 7 => (before(token(dice, &text, any)), (*dice.pick(PIECES)).into()),
            8 => (token(dice, &text, any), Vec::new()),
            9 => (token(dice, &text, word), text[token(dice, &text, word)].to_vec()),
            10 => (token(dice, &text, word), donor[token(dice, donor, word)].to_vec()),
            11 | 12 => (unit(dice, &text), Vec::new()),
            13 => (unit(dice, &text), donor[unit(dice, donor)].to_vec()),
            14 => (before(line(dice, &text)), donor[block(dice, donor)].to_vec()),
            15 | 16 => {
                let range = unit(dice, &text);
                let times = (*dice.pick(&[1, 1, 1, 2, 9, 70, 600])).min(200_000 / range.len().max(1));
                (before(range.clone()), text[range].repeat(times))
            }
            17 => {
                // One that opens a bracket nests deeply, and a word becomes very long.
                let start = token(dice, &text, any).start;
                (
                    start..start,
                    text[start..text.len().min(start + 1 + dice.below(8))].repeat(*dice.pick(&[20, 200, 5000])),
                )
            }
            18 => {
                let range = block(dice, &text);
                (range.clone(), relaid(dice, &text[range]))
            }
            _ if dice.one_in(2) => (dice.below(text.len())..text.len(), Vec::new()),
            _ => (before(dice.below(text.len())..0), vec![dice.below(256) as u8]),
        };
        text.splice(range, new);
    }
    text
}

/// The same words in another letter case or layout.
fn relaid(dice: &mut Dice, text: &[u8]) -> Vec<u8> {
    let (old, new) =
        *dice.pick(&[("\n", " "), ("\n", "\r"), ("\n", "\r\n"), ("\n", " // c\n"), (" ", ""), ("\t", ""), ("\"", "")]);
    if dice.one_in(6) { text.to_ascii_uppercase() } else { String::from_utf8_lossy(text).replace(old, new).into() }
}

/// For a file of 32-bit words.
pub fn binary(dice: &mut Dice, seed: &[u8], donor: &[u8]) -> Vec<u8> {
    let floats = [f32::NAN, f32::INFINITY, f32::MAX, -1e19, 1e6, 1e-40].map(f32::to_bits);
    let words = [[0, 1, 3, 0xFFFF, 1 << 31, u32::MAX], floats].concat();
    let mut bytes = seed.to_vec();
    for _ in 0..=dice.below(3) {
        let (at, from) = (dice.below(bytes.len()) & !3, dice.below(donor.len()) & !3);
        let (length, new) = match dice.below(10) {
            0 => (bytes.len(), Vec::new()),
            1 => (0, donor[from..donor.len().min(from + dice.below(200))].to_vec()),
            2 | 3 => (1, vec![dice.below(256) as u8]),
            _ => (4, dice.pick(&words).to_le_bytes().to_vec()),
        };
        bytes.splice(at..bytes.len().min(at + length), new);
    }
    bytes
}
