//! Tests of the SDK, on small projects written as source.

#[cfg(feature = "cypher")]
mod ask;
mod calls;
mod changes;
#[cfg(feature = "cypher")]
mod cypher;
mod dispatch;
mod explore;
mod export;
mod fixture;
mod health;
mod history;
mod limits;
mod lookups;
mod reach;
mod selectors;
