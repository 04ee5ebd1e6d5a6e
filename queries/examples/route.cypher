// The clicks from the start page to each screen with a form.
MATCH (:Site)-[:ROOT]->(start), (goal:State {site: start.site})
WHERE goal <> start AND (goal)-[:HAS_FORM]->()
MATCH route = shortestPath((start)-[:CLICK*]->(goal))
RETURN goal.url AS url, [click IN relationships(route) | click.name] AS clicks
