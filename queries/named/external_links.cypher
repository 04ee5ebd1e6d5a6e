// The twin of external_links.rq.
MATCH (state:State)-[:HAS_CONTROL]->(control:Control)
WHERE state.site = coalesce($site, state.site) AND control.href IS NOT NULL
  AND (control.skipped = 'external' OR (control)-[:TARGETS]->(:Address {skipped: 'external'}))
RETURN control.href AS target, count(DISTINCT state) AS screens, min(state.url) AS example
ORDER BY screens DESC, target
