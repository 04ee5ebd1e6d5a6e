-- Settings, users and shelves, on top of the app.db that Calibre-Web has created.
UPDATE settings SET config_calibre_web_title = 'Tern Press Library', config_uploading = 1, config_ratelimiter = 0,
  config_calibre_uuid = '00000000-0000-4000-8000-000000000000', mail_from = 'library@example.test';
-- The lowest bit of sidebar_view would put random books on top of each list.
UPDATE user SET email = 'admin@example.test', sidebar_view = sidebar_view & ~1 WHERE name = 'admin';

WITH people (name, role) AS (VALUES ('beatrix', 350), ('callum', 274), ('dilys', 258))
INSERT INTO user (name, email, role, password, kindle_mail, locale, sidebar_view, default_language, denied_tags,
  allowed_tags, denied_column_value, allowed_column_value, view_settings, kobo_only_shelves_sync)
SELECT people.name, people.name || '@example.test', people.role, '', '', 'en', sidebar_view, 'all', '', '', '', '', '{}', 0
FROM people, user WHERE user.name = 'admin';

INSERT INTO shelf (id, uuid, name, is_public, user_id, kobo_sync, created, last_modified) VALUES
  (1, '00000000-0000-4000-8000-000000000101', 'Book club', 1, 1, 0, '2024-04-02 09:00:00', '2024-04-02 09:00:00'),
  (2, '00000000-0000-4000-8000-000000000102', 'To reprint', 0, 1, 0, '2024-04-02 09:00:00', '2024-04-02 09:00:00');
INSERT INTO book_shelf_link (book_id, "order", shelf, date_added) VALUES
  (1, 1, 1, '2024-04-02 09:00:00'), (3, 2, 1, '2024-04-02 09:00:00'), (6, 3, 1, '2024-04-02 09:00:00'),
  (5, 1, 2, '2024-04-02 09:00:00'), (2, 2, 2, '2024-04-02 09:00:00');
INSERT INTO book_read_link (book_id, user_id, read_status, last_modified, times_started_reading) VALUES
  (1, 1, 1, '2024-04-02 09:00:00', 1), (6, 1, 1, '2024-04-02 09:00:00', 1);
