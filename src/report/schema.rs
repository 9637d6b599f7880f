//! The JSON Schema of instance files, made from the families' field types.

use serde_json::{Map, Value as Json, json};

use crate::puzzles::FAMILIES;

pub(crate) fn of_instances() -> Json {
    let mut definitions = Map::new();
    for family in FAMILIES {
        let mut schema = (family.schema)().to_value();
        // An id makes each family a schema of its own, so that its inner references still lead to its own types.
        schema["$id"] = format!("urn:gordian:{}", family.name).into();
        schema["title"] = family.name.into();
        schema["description"] = family.summary.into();
        schema["properties"]["puzzle"] = json!({"const": family.name});
        schema["properties"]["$schema"] = json!({"type": "string"});
        if schema["additionalProperties"].is_null() {
            schema["additionalProperties"] = false.into();
        }
        definitions.insert(family.name.into(), schema);
    }
    let by_family = FAMILIES.iter().map(|family| {
        json!({"if": {"type": "object", "properties": {"puzzle": {"const": family.name}}}, "then": {"$ref": format!("urn:gordian:{}", family.name)}})
    });
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A gordian instance, or a list of them",
        "type": ["object", "array"],
        "items": {"type": "object", "$ref": "#"},
        "required": ["puzzle"],
        "properties": {"puzzle": {"enum": FAMILIES.iter().map(|family| family.name).collect::<Json>()}},
        "allOf": by_family.collect::<Json>(),
        "$defs": definitions,
    })
}
