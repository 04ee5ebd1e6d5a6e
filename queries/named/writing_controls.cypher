// The twin of writing_controls.rq.
MATCH (state:State)-[:HAS_CONTROL]->(control:Control)
WHERE state.site = coalesce($site, state.site)
UNWIND [
  reduce(line = control.sends[0], request IN tail(control.sends) | line + ', ' + request),
  CASE WHEN control.skipped IN ['destructive', 'write', 'action'] THEN control.skipped END,
  CASE WHEN control.kind = 'submit' AND EXISTS {
    (state)-[:HAS_FORM]->(form:Form {method: 'POST'}) WHERE control.name IN form.submitButtons
  } THEN 'POST form' END
] AS evidence
WITH state, control, evidence WHERE evidence IS NOT NULL
RETURN control.name AS name, evidence, count(DISTINCT state) AS screens, min(state.url) AS example
ORDER BY example, name, evidence
