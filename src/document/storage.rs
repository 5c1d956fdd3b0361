//! Bytes on disk: their encoding, reading them, and writing them so that a failure leaves the old files whole.

mod saving;

use std::{
    fs,
    io::{self, Read},
    path::Path,
};

use encoding_rs::WINDOWS_1252;

pub(crate) use self::saving::{finish_interrupted_save, write_atomically, write_together};

/// Far above any vehicle definition, and low enough to refuse a wrong file quickly.
pub(crate) const MAX_VEHICLE_BYTES: u64 = 4 << 20;
/// About an hour on a gamepad.
pub(crate) const MAX_RECORDING_BYTES: u64 = 64 << 20;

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
}

impl Encoding {
    pub const PLAIN: Self = Self::Utf8 { mark: false };

    pub fn decode(bytes: &[u8]) -> Result<(String, Self), &'static str> {
        let (encoding, body) = match bytes {
            [0xEF, 0xBB, 0xBF, body @ ..] => (Self::Utf8 { mark: true }, body),
            [0xFF, 0xFE, body @ ..] => (Self::Utf16 { big_endian: false, mark: true }, body),
            [0xFE, 0xFF, body @ ..] => (Self::Utf16 { big_endian: true, mark: true }, body),
            [1..=255, 0, _, 0, ..] => (Self::Utf16 { big_endian: false, mark: false }, bytes),
            [0, 1..=255, 0, ..] => (Self::Utf16 { big_endian: true, mark: false }, bytes),
            _ => (Self::PLAIN, bytes),
        };
        if let Self::Utf16 { big_endian, .. } = encoding {
            let (pairs, odd) = body.as_chunks::<2>();
            let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
            let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>().ok();
            return Ok((text.filter(|_| odd.is_empty()).ok_or("it begins as UTF-16 text, but is not")?, encoding));
        }
        match std::str::from_utf8(body) {
            _ if body.contains(&0) => Err("it is not a text file"),
            Ok(text) => Ok((text.to_owned(), encoding)),
            Err(_) if encoding != Self::PLAIN => Err("it begins as UTF-8 text, but is not"),
            Err(_) => Ok((WINDOWS_1252.decode_without_bom_handling(body).0.into_owned(), Self::Windows1252)),
        }
    }

    /// `None` if the text has a character that this encoding lacks.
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
        }
    }
}

pub(crate) fn read(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(most + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > most {
        return Err(io::Error::other(format!("it is larger than {} MB", most >> 20)));
    }
    Ok(bytes)
}

/// How the file `from` would name `target`, with forward slashes. On another drive that is its whole path.
pub(crate) fn relative_to(target: &Path, from: &Path) -> String {
    let real =
        |path: &Path| fs::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned());
    let (target, folder) = (real(target), real(&std::path::absolute(from).unwrap_or_default().with_file_name("")));
    let shared = target.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return target.display().to_string();
    }
    let down = target.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    std::iter::repeat_n("..".into(), folder.components().count() - shared).chain(down).collect::<Vec<_>>().join("/")
}
