CREATE ROLE ticket_desk LOGIN;
CREATE ROLE auditors;
COMMENT ON ROLE ticket_desk IS 'Shared by the kiosks on the north pier';
CREATE DATABASE ferries;
COMMENT ON DATABASE ferries IS 'Skerry Line bookings since April 2019';
\connect ferries

CREATE TABLE vessels (id serial PRIMARY KEY, name text NOT NULL UNIQUE, seats int NOT NULL CHECK (seats > 0), built int);
COMMENT ON TABLE vessels IS 'Hulls are inspected every February';
INSERT INTO vessels (name, seats, built) VALUES ('Arctic Tern', 120, 2008), ('Guillemot', 80, 1997), ('Storm Petrel', 240, 2019);

CREATE TABLE sailings (id serial PRIMARY KEY, vessel_id int NOT NULL REFERENCES vessels, destination text NOT NULL, departs timestamp NOT NULL);
INSERT INTO sailings (vessel_id, destination, departs) VALUES
  (1, 'Inner Holm', '2024-06-03 08:15'), (2, 'Seal Point', '2024-06-03 10:40'),
  (3, 'Outer Skerry', '2024-06-04 07:00'), (1, 'Inner Holm', '2024-06-04 17:30');

CREATE TABLE passengers (id serial PRIMARY KEY, name text NOT NULL, email text);
COMMENT ON TABLE passengers IS 'Personal data is erased after 26 months';
INSERT INTO passengers (name, email) VALUES
  ('Ines Carvalho', 'ines@example.test'), ('Rory Munro', 'rory@example.test'),
  ('Wen Zhao', 'wen@example.test'), ('Freya Dahl', 'freya@example.test');

CREATE TABLE bookings (id serial PRIMARY KEY, sailing_id int NOT NULL REFERENCES sailings,
  passenger_id int NOT NULL REFERENCES passengers, fare numeric(6, 2) NOT NULL);
CREATE INDEX bookings_by_sailing ON bookings (sailing_id);
INSERT INTO bookings (sailing_id, passenger_id, fare) VALUES (1, 1, 12.5), (1, 2, 12.5), (2, 3, 18), (3, 4, 34), (4, 1, 12.5);

CREATE VIEW manifest AS
SELECT s.departs, s.destination, p.name FROM bookings b JOIN sailings s ON s.id = b.sailing_id JOIN passengers p ON p.id = b.passenger_id;
CREATE MATERIALIZED VIEW takings AS SELECT sailing_id, sum(fare) AS total FROM bookings GROUP BY 1;
CREATE FUNCTION child_fare(adult numeric) RETURNS numeric LANGUAGE sql IMMUTABLE AS 'SELECT round(adult * 0.4, 2)';

GRANT SELECT ON ALL TABLES IN SCHEMA public TO auditors;
GRANT SELECT, INSERT ON bookings, passengers TO ticket_desk;
ANALYZE;
