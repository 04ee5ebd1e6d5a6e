// The twin of writing_controls.rq.
MATCH (node:Action {writes: true})-[:OFFERED_ON]->(state:State)
WHERE node.site = coalesce($site, node.site) AND NOT coalesce(node.secondary, false)
OPTIONAL MATCH (node)-[:TRIGGERED_BY]->(trigger)
WITH node, state, coalesce(node.button, CASE WHEN trigger:Control THEN trigger.name END, node.name) AS name,
  coalesce(
    CASE WHEN trigger.method = 'POST' THEN 'POST form' END,
    CASE WHEN trigger.skipped IN ['destructive', 'write', 'action'] THEN trigger.skipped END,
    node.request, node.kind
  ) AS evidence
RETURN name, evidence, count(DISTINCT state) AS screens, min(state.url) AS example, node.id AS action
ORDER BY example, name, action
