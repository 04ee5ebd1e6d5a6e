// Table rows that hold a text, and the pages that show them.
MATCH (state:State)-[:HAS_COLLECTION]->()-[:HAS_ITEM]->(row:Item)
WHERE any(cell IN row.cells WHERE toLower(cell) CONTAINS 'ada')
RETURN state.url AS url, row.cells AS cells
