// The twin of templates.rq.
MATCH (state:State)-[:HAS_TEMPLATE]->(template:Template)
WHERE state.site = coalesce($site, state.site)
WITH template, count(DISTINCT state) AS screens, min(state.url) AS example
RETURN screens, example
ORDER BY screens DESC, example
