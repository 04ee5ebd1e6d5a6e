// The twin of unnamed_controls.rq.
MATCH (state:State)-[:HAS_CONTROL]->(control:Control {unnamed: true})
WHERE state.site = coalesce($site, state.site)
RETURN control.kind AS kind, control.name AS guess, control.selector AS selector,
  count(DISTINCT state) AS screens, min(state.url) AS example
ORDER BY screens DESC, example, selector
