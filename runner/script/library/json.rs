//! Plain data, which is what genomes are: as JSON, as a script's value, and as a kernel's own type.

use rhai::{Array, Dynamic, ImmutableString, Map};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use serde_json::Value as Json;

use crate::events::Value;
use crate::script::data;
use crate::script::declare::{Api, Mismatch, arg};
use crate::script::problem::{Failure, Outcome};

pub fn declare(api: &mut Api) {
    api.declare(
        "json(value)",
        "Numbers, text, arrays and maps as JSON text. `download(\"best.json\", json(genome))` saves a genome.",
        |value: Json| format!("{value:#}\n"),
    );
    api.declare("read_json(path)", "The value in a JSON file beside the page.", |path: String| {
        read("path", &path).map(|json| dynamic(&json))
    });
}

/// The file that the option `option` names.
pub fn read(option: &str, path: &str) -> Outcome<Json> {
    parse(option, &format!("{path:?} "), &data::read(option, path)?)
}

pub fn parse(option: &str, what: &str, text: &str) -> Outcome<Json> {
    serde_json::from_str(text)
        .map_err(|error| Failure::about(option, format!("{what}is not JSON: {error}")))
}

pub fn dynamic(json: &Json) -> Dynamic {
    match json {
        Json::Null => Dynamic::UNIT,
        Json::Bool(value) => (*value).into(),
        Json::Number(number) => number
            .as_i64()
            .map_or_else(|| number.as_f64().unwrap_or_default().into(), Dynamic::from),
        Json::String(text) => text.into(),
        Json::Array(items) => Dynamic::from_array(items.iter().map(dynamic).collect()),
        Json::Object(entries) => Dynamic::from_map(
            entries.iter().map(|(key, value)| (key.into(), dynamic(value))).collect(),
        ),
    }
}

/// By way of text, where a 32-bit float keeps its short form.
pub fn plain(value: &impl Serialize) -> Json {
    serde_json::to_string(value)
        .and_then(|text| serde_json::from_str(&text))
        .expect("genomes are plain data")
}

/// An error says where in the data it is.
pub fn typed<T: DeserializeOwned>(name: &str, json: &Json) -> Outcome<T> {
    serde_path_to_error::deserialize(json).map_err(|error| {
        let place = error.path().iter().next().map(|_| format!(" at {}", error.path()));
        Failure::about(name, format!("is wrong{}: {}", place.unwrap_or_default(), error.inner()))
    })
}

arg!(Json, Value::expects(), [i64, f64, bool, ImmutableString, char, (), Array, Map], |value| {
    let mut is_finite = true;
    value.clone().deep_scan(|part| is_finite &= part.as_float().map_or(true, f64::is_finite));
    let json = Value::take(value)?.json();
    if is_finite {
        Ok(json)
    } else {
        Err(Mismatch::Found("holds a number that is not finite".into()))
    }
});
