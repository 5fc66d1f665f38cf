//! A measured value.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Value {
    Nothing(()),
    Bool(bool),
    Int(#[cfg_attr(test, ts(type = "bigint"))] i64),
    Float(f64),
    Text(String),
    List(Vec<Value>),
    Map(IndexMap<String, Value>),
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// Equality as a transcript means it: 5 is 5.0, and NaN is not even itself.
    pub fn same(&self, other: &Self) -> bool {
        match (self, other) {
            (&Self::Int(whole), &Self::Float(real)) | (&Self::Float(real), &Self::Int(whole)) => {
                real.fract() == 0.0 && real as i128 == i128::from(whole)
            }
            (Self::List(a), Self::List(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.same(b))
            }
            (Self::Map(a), Self::Map(b)) => {
                a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| a.same(b)))
            }
            _ => self == other,
        }
    }

    /// JSON has no NaN or infinity, so those are given as text.
    pub fn json(&self) -> serde_json::Value {
        match self {
            Self::Float(number) if !number.is_finite() => number.to_string().into(),
            Self::List(items) => items.iter().map(Self::json).collect(),
            Self::Map(entries) => {
                entries.iter().map(|(key, value)| (key.clone(), value.json())).collect()
            }
            plain => serde_json::json!(plain),
        }
    }
}

/// As a script would write it, except that text on its own has no quotes.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let inner = |value: &Self| match value {
            Self::Text(text) => format!("{text:?}"),
            other => other.to_string(),
        };
        match self {
            Self::Nothing(()) => write!(f, "()"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Text(text) => write!(f, "{text}"),
            Self::List(items) => {
                write!(f, "[{}]", items.iter().map(inner).collect::<Vec<_>>().join(", "))
            }
            Self::Map(entries) => {
                let entries: Vec<_> =
                    entries.iter().map(|(key, value)| format!("{key}: {}", inner(value))).collect();
                write!(f, "#{{ {} }}", entries.join(", "))
            }
        }
    }
}
