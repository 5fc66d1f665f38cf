//! The real binary, driven as a user or a browser would drive it.

mod authoring;
mod cache;
mod client;
mod data;
mod guard;
mod layers;
mod limits;
mod live;
mod project;
mod publish;
mod replay;
mod run;
mod serve;
mod strain;
