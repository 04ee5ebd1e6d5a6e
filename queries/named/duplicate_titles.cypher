// The twin of duplicate_titles.rq.
MATCH (page:State {kind: 'page'})
WHERE page.site = coalesce($site, page.site) AND page.title IS NOT NULL
WITH page.title AS title, count(*) AS pages, min(page.url) AS example
WHERE pages > 1
RETURN title, pages, example
ORDER BY pages DESC, title
