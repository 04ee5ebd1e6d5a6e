//! MCP, the HTTP server and the web app, as their real clients meet them.

mod app;
pub mod clients;
mod http;
mod lean;
mod mcp;
mod on_demand;
mod operator;
mod parity;
