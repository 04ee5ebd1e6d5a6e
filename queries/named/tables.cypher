// The twin of tables.rq.
MATCH (state:State)-[:HAS_COLLECTION]->(table:Collection)
WHERE state.site = coalesce($site, state.site) AND table.columns IS NOT NULL
RETURN reduce(line = table.columns[0], header IN tail(table.columns) | line + ' | ' + header) AS columns,
  max(table.count) AS rows, count(DISTINCT state) AS screens, min(state.url) AS example
ORDER BY rows DESC, columns
