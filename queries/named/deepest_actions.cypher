// The twin of deepest_actions.rq.
MATCH (state:State)-[:REACHED_BY]->(control:Control)
WHERE state.site = coalesce($site, state.site) AND (state)-[:HAS_FORM]->(:Form {secondary: false})
RETURN state.depth AS clicks, control.name AS action, state.title AS title, state.url AS url
ORDER BY clicks DESC, url, title
