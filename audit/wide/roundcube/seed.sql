-- Roundcube knows a user by name and IMAP host, which site.sh fills in.
INSERT INTO users (user_id, username, mail_host, created, language)
VALUES (1, 'nora@example.test', '', '2024-01-08 09:00:00', 'en_US');

INSERT INTO identities (user_id, changed, standard, name, organization, email, signature) VALUES
  (1, '2024-01-08 09:00:00', 1, 'Nora Whitlock', 'Foxglove Flowers', 'nora@example.test', 'Nora Whitlock, Foxglove Flowers, 14 Mill Lane'),
  (1, '2024-01-08 09:00:00', 0, 'Foxglove Orders', 'Foxglove Flowers', 'orders@example.test', 'Order by noon for same-day delivery');

INSERT INTO responses (user_id, changed, name, data) VALUES
  (1, '2024-01-08 09:00:00', 'Opening hours', 'We are open Tuesday to Saturday, 8:30 to 17:00.'),
  (1, '2024-01-08 09:00:00', 'Deposit terms', 'We ask for a deposit of 25 percent to hold your date.');

WITH people (first, last, email, company, phone) AS (VALUES
  ('Piet', 'Houten', 'piet@growers.example.test', 'Houten Growers', '01632 960114'),
  ('Mei', 'Lund', 'mei@ribbons.example.test', 'Lund Ribbons', '01632 960227'),
  ('Imogen', 'Achebe', 'imogen@hotel.example.test', 'The Weir Hotel', '01632 960331'),
  ('Hannah', 'Okoro', 'hannah@example.test', '', '01632 960448'),
  ('Sunita', 'Rao', 'sunita@ledger.example.test', 'Rao Accounting', '01632 960552'),
  ('Tariq', 'Bell', 'tariq@example.test', 'Foxglove Flowers', '01632 960669'))
INSERT INTO contacts (user_id, changed, name, firstname, surname, email, words, vcard)
SELECT 1, '2024-01-08 09:00:00', first || ' ' || last, first, last, email, lower(' ' || first || ' ' || last || ' ' || email),
  replace(printf('BEGIN:VCARD|VERSION:3.0|N:%s;%s;;;|FN:%s %s|ORG:%s|EMAIL;TYPE=INTERNET;TYPE=WORK:%s|TEL;TYPE=work:%s|END:VCARD',
    last, first, first, last, company, email, phone), '|', char(13, 10))
FROM people;

INSERT INTO contactgroups (user_id, changed, name) VALUES
  (1, '2024-01-08 09:00:00', 'Wholesalers'), (1, '2024-01-08 09:00:00', 'Customers');
INSERT INTO contactgroupmembers (contactgroup_id, contact_id) VALUES (1, 1), (1, 2), (2, 3), (2, 4);
