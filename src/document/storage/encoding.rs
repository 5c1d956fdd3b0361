//! Bytes as text, and that text as the same bytes again.

use encoding_rs::{UTF_8, WINDOWS_1252};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8 {
        mark: bool,
    },
    Utf16 {
        big_endian: bool,
        mark: bool,
    },
    /// Every byte is a character of it, so anything else comes back as it was.
    Windows1252,
    /// By an XML declaration. A character that it lacks is written as a numeric reference.
    Declared(&'static encoding_rs::Encoding),
}

/// The `encoding` of an XML declaration, unless that is Unicode.
fn declared(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let label = std::str::from_utf8(declaration).ok()?.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    encoding_rs::Encoding::for_label(label.as_bytes()).filter(|named| named.output_encoding() != UTF_8)
}

impl Encoding {
    pub const PLAIN: Self = Self::Utf8 { mark: false };

    pub fn decode(bytes: &[u8]) -> Result<(String, Self), String> {
        let (encoding, body) = match bytes {
            [0xEF, 0xBB, 0xBF, body @ ..] => (Self::Utf8 { mark: true }, body),
            [0xFF, 0xFE, body @ ..] => (Self::Utf16 { big_endian: false, mark: true }, body),
            [0xFE, 0xFF, body @ ..] => (Self::Utf16 { big_endian: true, mark: true }, body),
            [1..=255, 0, _, 0, ..] => (Self::Utf16 { big_endian: false, mark: false }, bytes),
            [0, 1..=255, 0, ..] => (Self::Utf16 { big_endian: true, mark: false }, bytes),
            _ => (declared(bytes).map_or(Self::PLAIN, Self::Declared), bytes),
        };
        let text = match encoding {
            Self::Utf16 { big_endian, .. } => {
                let (pairs, odd) = body.as_chunks::<2>();
                let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
                let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>().ok();
                text.filter(|_| odd.is_empty()).ok_or("it begins as UTF-16 text, but is not")?
            }
            _ if body.contains(&0) => return Err("it is not a text file".to_owned()),
            Self::Declared(named) => named
                .decode_without_bom_handling_and_without_replacement(body)
                .ok_or_else(|| format!("it declares the encoding {}, but is not in it", named.name()))?
                .into_owned(),
            _ => match std::str::from_utf8(body) {
                Ok(text) => text.to_owned(),
                Err(_) if encoding != Self::PLAIN => return Err("it begins as UTF-8 text, but is not".to_owned()),
                Err(_) => return Ok((WINDOWS_1252.decode_without_bom_handling(body).0.into(), Self::Windows1252)),
            },
        };
        Ok((text, encoding))
    }

    /// `None` if the text has a character that Windows-1252 lacks.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let marked = |mark| format!("{}{text}", if mark { "\u{feff}" } else { "" });
        match self {
            Self::Utf8 { mark } => Some(marked(mark).into_bytes()),
            Self::Utf16 { big_endian, mark } => Some(
                marked(mark)
                    .encode_utf16()
                    .flat_map(if big_endian { u16::to_be_bytes } else { u16::to_le_bytes })
                    .collect(),
            ),
            Self::Windows1252 => {
                let (bytes, _, lossy) = WINDOWS_1252.encode(text);
                (!lossy).then(|| bytes.into_owned())
            }
            Self::Declared(named) => Some(named.encode(text).0.into_owned()),
        }
    }
}
