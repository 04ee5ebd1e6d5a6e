// The twin of unvisited_pages.rq.
MATCH (state:State)-[:HAS_CONTROL]->(control:Control)-[:TARGETS]->(address:Address)
WHERE state.site = coalesce($site, state.site) AND NOT (address)-[:SHOWS]->()
WITH state, address, coalesce(address.skipped, control.skipped, 'unknown') AS why
WHERE NOT why IN ['external', 'download']
RETURN address.url AS url, min(why) AS reason, count(DISTINCT state) AS screens
ORDER BY screens DESC, url
