// The twin of actions.rq.
MATCH (action:Action)
WHERE action.site = coalesce($site, action.site)
RETURN action.area AS area, action.id AS id, action.name AS name, action.kind AS kind,
  action.pattern AS pattern, COUNT { (action)-[:HAS_INPUT]->() } AS inputs
ORDER BY area, id
