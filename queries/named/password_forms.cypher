// The twin of password_forms.rq.
MATCH (state:State)-[:HAS_FORM]->(form:Form)-[:HAS_FIELD]->(:Field {kind: 'password'})
WHERE state.site = coalesce($site, state.site)
RETURN DISTINCT state.url AS url, form.title AS title, form.method AS method, state.depth AS clicks
ORDER BY url, title
