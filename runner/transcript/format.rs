//! What a transcript may say. A key that is left out is not compared.

use indexmap::IndexMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::diagnostic::Diagnostic;
use crate::events::Value;
use crate::yaml::{self, Node};

pub struct Transcript {
    pub document: String,
    pub steps: Vec<Step>,
    pub text: String,
    pub root: Node,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map with `document` and `steps`")]
struct File {
    document: String,
    #[serde(default)]
    steps: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map with `box`")]
pub struct Step {
    #[serde(rename = "box")]
    pub name: String,
    #[serde(default, deserialize_with = "present")]
    pub edit: Option<Edit>,
    #[serde(default)]
    pub set: crate::script::Inputs,
    #[serde(default, deserialize_with = "present")]
    pub frames: Option<std::num::NonZeroU64>,
    #[serde(default, deserialize_with = "present")]
    pub prints: Option<Vec<String>>,
    #[serde(default)]
    pub measures: IndexMap<String, Expected>,
    #[serde(default)]
    pub checks: IndexMap<String, bool>,
    #[serde(default, deserialize_with = "present")]
    pub figures: Option<Vec<Picture>>,
    #[serde(default, deserialize_with = "present")]
    pub error: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    pub find: String,
    pub replace: String,
}

pub enum Expected {
    Exactly(Value),
    Near { centre: f64, within: f64 },
    Between { min: Option<f64>, max: Option<f64> },
}

pub enum Picture {
    /// Its text is in the node, since a digest may look like a number.
    Digest,
    Like {
        path: String,
        within: f64,
    },
}

impl Transcript {
    pub fn parse(text: String) -> Result<Self, Diagnostic> {
        let File { document, steps } = yaml::parse(&text)?;
        let transcript =
            Self { document, steps, root: Node::parse(&text).unwrap_or_default(), text };
        if !transcript.steps.iter().any(Step::expects_something) {
            let hint = "give a step `prints`, `measures`, `checks`, `figures` or `error`; `orbium record` writes them";
            return Err(transcript
                .at(transcript.root.get("steps"), "this transcript checks nothing".into())
                .with_hint(hint.to_owned()));
        }
        Ok(transcript)
    }

    pub fn step_node(&self, index: usize) -> &Node {
        self.root.get("steps").item(index)
    }

    pub fn at(&self, node: &Node, message: String) -> Diagnostic {
        yaml::diagnostic(&self.text, node.span.start, message)
    }
}

impl Step {
    /// Whether it runs its box in some way of its own.
    pub fn is_variant(&self) -> bool {
        self.edit.is_some() || self.frames.is_some() || !self.set.is_empty()
    }

    fn expects_something(&self) -> bool {
        self.prints.is_some()
            || self.figures.is_some()
            || self.error.is_some()
            || !self.measures.is_empty()
            || !self.checks.is_empty()
    }
}

impl Expected {
    /// NaN meets none of these.
    pub fn accepts(&self, value: &Value) -> bool {
        match (self, value.number()) {
            (Self::Exactly(expected), _) => expected.same(value),
            // The slack lets a value exactly on a decimal bound pass.
            (Self::Near { centre, within }, Some(number)) => {
                (number - centre).abs() <= within * (1.0 + 1e-12)
            }
            (Self::Between { min, max }, Some(number)) => {
                min.is_none_or(|min| number >= min) && max.is_none_or(|max| number <= max)
            }
            (_, None) => false,
        }
    }
}

impl std::fmt::Display for Expected {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exactly(value) => write!(f, "{}", yaml::flow(value)),
            Self::Near { centre, within } => write!(f, "{centre} ± {within}"),
            Self::Between { min: Some(min), max: Some(max) } => write!(f, "{min} to {max}"),
            Self::Between { min: Some(min), .. } => write!(f, "at least {min}"),
            Self::Between { max, .. } => write!(f, "at most {}", max.unwrap_or(f64::INFINITY)),
        }
    }
}

/// An empty key is not a missing one, so it cannot turn a comparison off unnoticed.
fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// Reads a map as `M` and anything else as a plain value, inside the parser's call, so that an error
/// has the place of the value at fault.
fn map_or_plain<'de, D: Deserializer<'de>, M: Deserialize<'de>, T>(
    deserializer: D,
    from_map: fn(M) -> Result<T, &'static str>,
    from_plain: fn(Value) -> T,
) -> Result<T, D::Error> {
    use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
    struct Visitor<M, T>(fn(M) -> Result<T, &'static str>, fn(Value) -> T);
    macro_rules! plain {
        ($($visit:ident($($value:ident: $type:ty)?) => $make:expr),+) => {
            $(fn $visit<E>(self, $($value: $type)?) -> Result<T, E> {
                Ok(self.1($make))
            })+
        };
    }
    impl<'de, M: Deserialize<'de>, T> serde::de::Visitor<'de> for Visitor<M, T> {
        type Value = T;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a value or a map")
        }

        plain!(
            visit_unit() => Value::Nothing(()),
            visit_bool(value: bool) => Value::Bool(value),
            visit_i64(value: i64) => Value::Int(value),
            visit_u64(value: u64) => i64::try_from(value).map_or(Value::Float(value as f64), Value::Int),
            visit_f64(value: f64) => Value::Float(value),
            visit_str(value: &str) => Value::Text(value.into())
        );

        fn visit_seq<A: serde::de::SeqAccess<'de>>(self, items: A) -> Result<T, A::Error> {
            Vec::deserialize(SeqAccessDeserializer::new(items)).map(Value::List).map(self.1)
        }

        fn visit_map<A: serde::de::MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
            self.0(M::deserialize(MapAccessDeserializer::new(map))?).map_err(A::Error::custom)
        }
    }
    deserializer.deserialize_any(Visitor(from_map, from_plain))
}

impl<'de> Deserialize<'de> for Expected {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Bound {
            near: Option<f64>,
            within: Option<f64>,
            min: Option<f64>,
            max: Option<f64>,
            equals: Option<Value>,
        }
        let bound = |Bound { near, within, min, max, equals }| match (
            near,
            within,
            min.or(max),
            equals,
        ) {
            (Some(centre), Some(within), None, None) => Ok(Self::Near { centre, within }),
            (None, None, Some(_), None) => Ok(Self::Between { min, max }),
            (None, None, None, Some(value)) => Ok(Self::Exactly(value)),
            _ => Err(
                "a bound is `near` with `within`, or `min` and `max` (or one of them), or `equals`",
            ),
        };
        map_or_plain(deserializer, bound, Self::Exactly)
    }
}

impl<'de> Deserialize<'de> for Picture {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Reference {
            like: String,
            #[serde(default)]
            within: f64,
        }
        map_or_plain(
            deserializer,
            |Reference { like, within }| Ok(Self::Like { path: like, within }),
            |_| Self::Digest,
        )
    }
}
