//! The OpenAPI description of the tools' routes.

use serde_json::{Map, Value, json};

use super::reply::LINES;
use crate::tools::{Effect, Service, Tool};

pub fn describe(service: &Service) -> Value {
    let paths = service.tools().map(|tool| (format!("/api/{}", tool.name), path(tool)));
    let text = json!({"type": "string"});
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "pwg",
            "version": env!("CARGO_PKG_VERSION"),
            "description": env!("CARGO_PKG_DESCRIPTION"),
        },
        "security": [{}, {"token": []}],
        "paths": Map::from_iter(paths),
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "responses": {"Failure": {
                "description": "The call failed. error names the cause and hint the next step.",
                "content": {"application/json": {"schema": {
                    "type": "object",
                    "required": ["status", "error"],
                    "properties": {"status": text, "error": text, "hint": text},
                }}},
            }},
        },
    })
}

fn path(tool: &Tool) -> Value {
    let mut content = json!({"application/json": {"schema": tool.output_schema()}});
    if tool.effect != Effect::Reads {
        let lines = "Lines with the key progress, then one with result or failure.";
        content[LINES] = json!({"schema": {"type": "string", "description": lines}});
    }
    json!({"post": {
        "operationId": tool.name,
        "summary": tool.summary(),
        "description": tool.details(),
        "tags": [tool.group],
        "requestBody": {"content": {"application/json": {"schema": tool.input_schema()}}},
        "responses": {
            "200": {"description": "The result. A miss is a result too.", "content": content},
            "default": {"$ref": "#/components/responses/Failure"},
        },
    }})
}
