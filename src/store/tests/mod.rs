mod actions;
mod files;
mod life_cycle;
mod round_trip;
