// The twin of dead_ends.rq.
MATCH (page:State {kind: 'page'})
WHERE page.site = coalesce($site, page.site) AND page.status IS NULL AND page.error IS NULL
  AND NOT EXISTS {
    (page)-[:HAS_CONTROL]->(control)-[:TARGETS]->()
    WHERE NOT (control)-[:LEADS_TO]->(page)
  }
RETURN page.url AS url, page.title AS title, page.depth AS clicks
ORDER BY url
