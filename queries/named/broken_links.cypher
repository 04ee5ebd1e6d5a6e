// The twin of broken_links.rq.
MATCH (from:State)-[:HAS_CONTROL]->()-[:LEADS_TO]->(state:State)
WHERE state.site = coalesce($site, state.site) AND from <> state
  AND (state.status IS NOT NULL OR state.error IS NOT NULL)
RETURN state.url AS url, state.status AS status, state.error AS error,
  count(DISTINCT from) AS screens, min(from.url) AS example
ORDER BY screens DESC, url
