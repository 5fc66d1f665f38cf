//! The real binary, driven as a user or a browser would drive it.

mod client;
mod data;
mod guard;
mod limits;
mod live;
mod project;
mod replay;
mod run;
mod serve;
