//! Buffers that go back to their model when the last state that holds them is dropped.

use std::convert::Infallible;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, PoisonError};

/// Its buffers are all of one size, and come back with old contents in them.
pub struct Pool<T> {
    free: Arc<Mutex<Vec<T>>>,
    most: usize,
}

pub struct Pooled<T> {
    buffer: Option<T>,
    home: Pool<T>,
}

impl<T> Pool<T> {
    /// It keeps no more than `most` idle.
    pub fn new(most: usize) -> Self {
        Self { free: Arc::default(), most }
    }

    /// Frees the idle ones.
    pub fn clear(&self) {
        self.free.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    pub fn take_or(&self, make: impl FnOnce() -> T) -> Pooled<T> {
        let Ok(taken) = self.take(|| Ok::<_, Infallible>(make()));
        taken
    }

    pub fn take<E>(&self, make: impl FnOnce() -> Result<T, E>) -> Result<Pooled<T>, E> {
        let idle = self.free.lock().unwrap_or_else(PoisonError::into_inner).pop();
        Ok(Pooled {
            buffer: Some(idle.map_or_else(make, Ok)?),
            home: Self { free: self.free.clone(), most: self.most },
        })
    }
}

impl<T> Drop for Pooled<T> {
    fn drop(&mut self) {
        let mut free = self.home.free.lock().unwrap_or_else(PoisonError::into_inner);
        if free.len() < self.home.most {
            free.extend(self.buffer.take());
        }
    }
}

impl<T> Deref for Pooled<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.buffer.as_ref().expect("it is there until dropped")
    }
}

impl<T> DerefMut for Pooled<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.buffer.as_mut().expect("it is there until dropped")
    }
}
