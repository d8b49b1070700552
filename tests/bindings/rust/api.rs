//! Tests of the safe API.

mod callbacks;
mod causes;
mod ensembles;
mod formulas;
mod gradients;
mod integrators;
mod joints;
mod lifetimes;
mod orbits;
mod raw;
mod rows;
mod same_bits;
mod surfaces;
mod systems;
mod tables;
