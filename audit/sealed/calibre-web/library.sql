-- The part of Calibre's schema that Calibre-Web uses, and the books.
CREATE TABLE library_id (id INTEGER PRIMARY KEY, uuid TEXT);
CREATE TABLE books (id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT COLLATE NOCASE, sort TEXT COLLATE NOCASE,
  author_sort TEXT COLLATE NOCASE, timestamp TIMESTAMP, pubdate TIMESTAMP, series_index REAL DEFAULT 1.0,
  last_modified TIMESTAMP, path TEXT, has_cover BOOL DEFAULT 0, uuid TEXT, isbn TEXT DEFAULT '', flags INTEGER DEFAULT 1);
CREATE TABLE authors (id INTEGER PRIMARY KEY, name TEXT COLLATE NOCASE UNIQUE, sort TEXT, link TEXT DEFAULT '');
CREATE TABLE tags (id INTEGER PRIMARY KEY, name TEXT COLLATE NOCASE UNIQUE);
CREATE TABLE series (id INTEGER PRIMARY KEY, name TEXT COLLATE NOCASE UNIQUE, sort TEXT);
CREATE TABLE publishers (id INTEGER PRIMARY KEY, name TEXT COLLATE NOCASE UNIQUE, sort TEXT);
CREATE TABLE ratings (id INTEGER PRIMARY KEY, rating INTEGER UNIQUE);
CREATE TABLE languages (id INTEGER PRIMARY KEY, lang_code TEXT UNIQUE);
CREATE TABLE comments (id INTEGER PRIMARY KEY, book INTEGER UNIQUE, text TEXT);
CREATE TABLE identifiers (id INTEGER PRIMARY KEY, book INTEGER, type TEXT, val TEXT);
CREATE TABLE data (id INTEGER PRIMARY KEY, book INTEGER, format TEXT COLLATE NOCASE, uncompressed_size INTEGER, name TEXT);
CREATE TABLE metadata_dirtied (id INTEGER PRIMARY KEY, book INTEGER UNIQUE);
CREATE TABLE custom_columns (id INTEGER PRIMARY KEY, label TEXT, name TEXT, datatype TEXT, mark_for_delete BOOL,
  editable BOOL, display TEXT, is_multiple BOOL, normalized BOOL);
CREATE TABLE books_authors_link (id INTEGER PRIMARY KEY, book INTEGER, author INTEGER);
CREATE TABLE books_tags_link (id INTEGER PRIMARY KEY, book INTEGER, tag INTEGER);
CREATE TABLE books_series_link (id INTEGER PRIMARY KEY, book INTEGER, series INTEGER);
CREATE TABLE books_publishers_link (id INTEGER PRIMARY KEY, book INTEGER, publisher INTEGER);
CREATE TABLE books_ratings_link (id INTEGER PRIMARY KEY, book INTEGER, rating INTEGER);
CREATE TABLE books_languages_link (id INTEGER PRIMARY KEY, book INTEGER, lang_code INTEGER, item_order INTEGER DEFAULT 0);

CREATE TEMP TABLE seed (id INTEGER PRIMARY KEY, title, first, last, tag, series, number, publisher, stars, language, year, blurb);
INSERT INTO seed VALUES
  (1, 'Salt on the Ledger', 'Edith', 'Marlowe', 'Mystery', 'Inspector Quill', 1, 'Tern Press', 4, 'eng', 2018, 'A harbour clerk vanishes with the customs accounts.'),
  (2, 'Nine Bells at Low Water', 'Edith', 'Marlowe', 'Mystery', 'Inspector Quill', 2, 'Tern Press', 5, 'eng', 2020, 'A drowned church rings on the night that the ferryman dies.'),
  (3, 'Glass Orchards', 'Kofi', 'Brandt', 'Science Fiction', 'Outer Farms', 1, 'Perigee House', 4, 'eng', 2019, 'Settlers grow the first apples under the ice of Europa.'),
  (4, 'Winter Orbit', 'Kofi', 'Brandt', 'Science Fiction', 'Outer Farms', 2, 'Perigee House', 3, 'eng', 2022, 'The supply ship is three years late.'),
  (5, 'Crust and Crumb at Home', 'Alba', 'Ferreira', 'Cookery', NULL, 1, 'Tern Press', 5, 'eng', 2021, 'Forty sourdough loaves for a small kitchen.'),
  (6, 'Walking the Drove Roads', 'Hamish', 'Lyle', 'Travel', NULL, 1, 'Cairn Books', 3, 'eng', 2017, 'Three hundred miles on foot from Skye to Falkirk.'),
  (7, 'Le Jardin des heures', 'Solène', 'Aubry', 'Poetry', NULL, 1, 'Cairn Books', 4, 'fra', 2016, 'Vingt-quatre poèmes, un pour chaque heure.'),
  (8, 'A Year with the Hive', 'Hamish', 'Lyle', 'Nature', NULL, 1, 'Cairn Books', 4, 'eng', 2023, 'Month by month advice for the novice apiarist.');

INSERT INTO library_id VALUES (1, '00000000-0000-4000-8000-000000000000');
INSERT INTO books (id, title, sort, author_sort, timestamp, pubdate, series_index, last_modified, path, uuid)
SELECT id, title, title, last || ', ' || first, '2024-03-1' || id || ' 09:00:00', year || '-05-01 09:00:00', number,
  '2024-04-02 09:00:00', printf('%s %s/%s (%d)', first, last, title, id), '00000000-0000-4000-8000-00000000000' || id FROM seed;
INSERT INTO authors (name, sort) SELECT DISTINCT first || ' ' || last, last || ', ' || first FROM seed;
INSERT INTO tags (name) SELECT DISTINCT tag FROM seed;
INSERT INTO series (name, sort) SELECT DISTINCT series, series FROM seed WHERE series NOT NULL;
INSERT INTO publishers (name, sort) SELECT DISTINCT publisher, publisher FROM seed;
INSERT INTO ratings (rating) SELECT DISTINCT stars * 2 FROM seed;
INSERT INTO languages (lang_code) SELECT DISTINCT language FROM seed;
INSERT INTO comments (book, text) SELECT id, '<p>' || blurb || '</p>' FROM seed;
INSERT INTO data (book, format, uncompressed_size, name) SELECT id, 'EPUB', 1500, printf('%s - %s %s', title, first, last) FROM seed;
INSERT INTO books_authors_link (book, author) SELECT seed.id, authors.id FROM seed JOIN authors ON name = first || ' ' || last;
INSERT INTO books_tags_link (book, tag) SELECT seed.id, tags.id FROM seed JOIN tags ON name = tag;
INSERT INTO books_series_link (book, series) SELECT seed.id, series.id FROM seed JOIN series ON name = seed.series;
INSERT INTO books_publishers_link (book, publisher) SELECT seed.id, publishers.id FROM seed JOIN publishers ON name = publisher;
INSERT INTO books_ratings_link (book, rating) SELECT seed.id, ratings.id FROM seed JOIN ratings ON rating = stars * 2;
INSERT INTO books_languages_link (book, lang_code) SELECT seed.id, languages.id FROM seed JOIN languages ON lang_code = language;
