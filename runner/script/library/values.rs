//! A script's value as one that can be measured, put in a table or sent to a reader, and back.

use rhai::{Array, Dynamic, ImmutableString, Map};

use crate::events::Value;
use crate::script::declare::{Mismatch, arg};

arg!(
    Value,
    "a number, text, a boolean or (), or an array or map of those",
    [i64, f64, bool, ImmutableString, char, (), Array, Map],
    |value| plain(value, 0)
);

pub fn from_value(value: &Value) -> Dynamic {
    match value {
        Value::Float(number) => (*number).into(),
        other => super::json::dynamic(&other.json()),
    }
}

fn plain(value: Dynamic, depth: usize) -> Result<Value, Mismatch> {
    const MAX_DEPTH: usize = 48;
    let inner = |item: Dynamic| plain(item.flatten(), depth + 1).map_err(Mismatch::inside);
    Ok(match () {
        () if depth > MAX_DEPTH => {
            return Err(Mismatch::Found(format!("is nested more than {MAX_DEPTH} deep")));
        }
        () if value.is_unit() => Value::Nothing(()),
        () if value.is_bool() => Value::Bool(value.cast()),
        () if value.is_int() => Value::Int(value.cast()),
        () if value.is_float() => Value::Float(value.cast()),
        () if value.is_string() || value.is_char() => Value::Text(value.to_string()),
        () if value.is_array() => {
            Value::List(value.cast::<Array>().into_iter().map(inner).collect::<Result<_, _>>()?)
        }
        () if value.is_map() => {
            let entries =
                value.cast::<Map>().into_iter().map(|(key, item)| Ok((key.into(), inner(item)?)));
            Value::Map(entries.collect::<Result<_, Mismatch>>()?)
        }
        () => return Err(Mismatch::of(&value)),
    })
}
