// The twin of downloads.rq.
MATCH (state:State)-[:HAS_CONTROL]->(control:Control)
WHERE state.site = coalesce($site, state.site)
  AND (control.kind = 'download' OR (control)-[:TARGETS]->(:Address {skipped: 'download'}))
RETURN control.name AS name, control.href AS file,
  count(DISTINCT state) AS screens, min(state.url) AS example
ORDER BY example, name, file
