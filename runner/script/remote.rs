//! What reaches a box while it runs.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::events::Value;

pub type Inputs = BTreeMap<String, Value>;

/// Each replaces the one before, so there is never a backlog.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Controls {
    pub inputs: Inputs,
    /// The number of the last live frame that a reader has shown.
    pub taken: u64,
}

#[derive(Clone, Default)]
pub struct Remote(Arc<Mutex<Controls>>);

impl Remote {
    pub fn set(&self, controls: Controls) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = controls;
    }

    pub fn latest(&self) -> Controls {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
