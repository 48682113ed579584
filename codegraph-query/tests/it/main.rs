//! Tests of the SDK, on small projects written as source.

mod calls;
mod dispatch;
mod fixture;
mod limits;
mod lookups;
mod reach;
mod selectors;
