// The twin of uploads.rq.
MATCH (state:State)-[:HAS_CONTROL|HAS_FORM|HAS_FIELD*1..2]->(input:Field|Control)
WHERE state.site = coalesce($site, state.site) AND input.kind IN ['file', 'upload']
RETURN DISTINCT state.url AS url, input.name AS name, input.accept AS accept, state.depth AS clicks
ORDER BY url, name
