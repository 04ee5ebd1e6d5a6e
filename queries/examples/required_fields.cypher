// What each form demands.
MATCH (state:State)-[:HAS_FORM]->()-[:HAS_FIELD]->(field:Field {required: true})
RETURN state.url AS url, field.name AS field
