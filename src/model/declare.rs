//! Macros that declare model types together with their [schema](super::schema).
//!
//! A field reads `name: Type = default => meta,`. Its doc comment is the inspector's tooltip, and `name as "key"` gives
//! it another spelling in files.

macro_rules! first_of {
    ($first:expr $(, $rest:expr)*) => {
        $first
    };
}

macro_rules! fields {
    ($([$($help:literal)*] $name:ident $(as $key:literal)?: $type:ty = $default:expr $(=> $meta:expr)?,)*) => {
        vec![$($crate::model::schema::Field::new::<$type>(
            $crate::model::declare::first_of!($($key,)? stringify!($name)),
            &[$($help),*],
            $default,
            $crate::model::declare::first_of!($($meta,)? $crate::model::schema::PLAIN),
        )),*]
    };
}

/// A struct of properties.
macro_rules! record {
    ($(#[doc = $doc:literal])* $vis:vis struct $record:ident {
        $($(#[doc = $help:literal])+ $name:ident $(as $key:literal)?: $type:ty = $default:expr $(=> $meta:expr)?,)*
    }) => {
        $(#[doc = $doc])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        $vis struct $record {
            $($(#[doc = $help])+ $(#[serde(rename = $key)])? pub $name: $type,)*
        }

        impl Default for $record {
            fn default() -> Self {
                Self { $($name: $default),* }
            }
        }

        impl $crate::model::schema::Described for $record {
            const ABOUT: &[&str] = &[$($doc),*];

            fn kind() -> $crate::model::schema::Kind {
                $crate::model::schema::Kind::Record($crate::model::declare::fields! {
                    $([$($help)+] $name $(as $key)?: $type = $default $(=> $meta)?,)*
                })
            }
        }
    };
}

/// An enum whose variants have properties of their own. The first variant is the default.
macro_rules! choice {
    ($(#[doc = $doc:literal])* $vis:vis enum $choice:ident by $tag:literal {
        $($(#[doc = $about:expr])+ $variant:ident $(as $word:literal)? {
            $($(#[doc = $help:literal])+ $name:ident: $type:ty = $default:expr $(=> $meta:expr)?,)*
        })*
    }) => {
        $(#[doc = $doc])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(tag = $tag)]
        #[non_exhaustive]
        $vis enum $choice {
            $($(#[doc = $about])+ $(#[serde(rename = $word)])? $variant {
                $($(#[doc = $help])+ $name: $type,)*
            },)*
        }

        impl Default for $choice {
            fn default() -> Self {
                $crate::model::declare::first_of!($(Self::$variant { $($name: $default),* }),*)
            }
        }

        impl $crate::model::schema::Described for $choice {
            fn kind() -> $crate::model::schema::Kind {
                let variants = vec![$($crate::model::schema::Variant {
                    name: $crate::model::declare::first_of!($($word,)? stringify!($variant)),
                    help: $crate::model::schema::join_help(&[$($about),+]),
                    fields: $crate::model::declare::fields! { $([$($help)+] $name: $type = $default $(=> $meta)?,)* },
                    family: None,
                }),*];
                $crate::model::schema::Kind::Choice { tag: $tag, variants }
            }
        }
    };
}

/// A [`choice`] of laws: its own variants, then one for each listed engine that has such a law, then any more.
macro_rules! laws {
    ([$($engine:ident $label:literal $name:ident $law:path;)*] {
        $(#[doc = $doc:literal])* pub enum $choice:ident: $trait:ident, $noun:literal { $($own:tt)* } $({ $($more:tt)* })?
    }) => {
        $crate::model::declare::choice! {
            $(#[doc = $doc])*
            pub enum $choice by "kind" {
                $($own)*
                $(#[doc = concat!($label, "'s ", $noun, ".")] $engine {
                    /// Its settings, in SI.
                    law: $law = Default::default(),
                })*
                $($($more)*)?
            }
        }

        impl $choice {
            pub(crate) fn game_law(&self) -> Option<(GameEngine, &dyn $trait)> {
                match self {
                    $(Self::$engine { law } => Some((GameEngine::$engine, law)),)*
                    _ => None,
                }
            }
        }
    };
}

/// An enum whose variants are records, and whose last, `Custom`, is resolved by the registry for its `family`.
macro_rules! kinds {
    ($(#[doc = $doc:literal])* $vis:vis enum $kinds:ident of $family:ident { $($variant:ident,)* }) => {
        $(#[doc = $doc])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(tag = "kind")]
        #[non_exhaustive]
        #[allow(missing_docs)]
        $vis enum $kinds {
            $($variant($variant),)*
            Custom($crate::model::Custom),
        }

        impl Default for $kinds {
            fn default() -> Self {
                $crate::model::declare::first_of!($(Self::$variant(Default::default())),*)
            }
        }

        impl $crate::model::schema::Described for $kinds {
            fn kind() -> $crate::model::schema::Kind {
                let variants = vec![
                    $($crate::model::schema::Variant::of::<$variant>(stringify!($variant)),)*
                    $crate::model::Custom::variant($crate::model::schema::Family::$family),
                ];
                $crate::model::schema::Kind::Choice { tag: "kind", variants }
            }
        }
    };
}

/// An enum of plain names.
macro_rules! words {
    ($(#[doc = $doc:literal])* $vis:vis enum $words:ident {
        $($(#[doc = $help:literal])+ $variant:ident $(as $word:literal)?,)*
    }) => {
        $(#[doc = $doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        $vis enum $words {
            $($(#[doc = $help])+ $(#[serde(rename = $word)])? $variant,)*
        }

        impl $crate::model::schema::Described for $words {
            fn kind() -> $crate::model::schema::Kind {
                $crate::model::schema::Kind::Word(vec![$((
                    $crate::model::declare::first_of!($($word,)? stringify!($variant)),
                    $crate::model::schema::join_help(&[$($help),+]),
                )),*])
            }
        }
    };
}

pub(crate) use {choice, fields, first_of, kinds, laws, record, words};
