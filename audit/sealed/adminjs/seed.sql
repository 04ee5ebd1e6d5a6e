CREATE TABLE owners (id serial PRIMARY KEY, name text NOT NULL, email text, phone text, address text, wants_reminders boolean);
INSERT INTO owners (name, email, phone, address, wants_reminders) VALUES
  ('Marta Kowal', 'marta@example.test', '01632 960114', '14 Tanners Row', true),
  ('Declan Frost', 'declan@example.test', '01632 960227', '3 Weir Cottages', true),
  ('Aiko Mori', 'aiko@example.test', '01632 960381', '88 Larch Avenue', false),
  ('Samuel Adeyemi', 'samuel@example.test', '01632 960452', 'Hollin Farm', true),
  ('Greta Lindqvist', 'greta@example.test', '01632 960570', '21 Chapel Street', true);

CREATE TABLE patients (id serial PRIMARY KEY, name text NOT NULL, species text NOT NULL, breed text,
  owner_id int NOT NULL REFERENCES owners ON DELETE CASCADE, weight_kg real, microchip text, notes text);
INSERT INTO patients (name, species, breed, owner_id, weight_kg, microchip, notes) VALUES
  ('Biscuit', 'Dog', 'Beagle', 1, 12.5, '985100000417', 'Allergic to penicillin'),
  ('Juniper', 'Cat', 'Maine Coon', 2, 6.1, '985100000523', 'Indoor only'),
  ('Mochi', 'Rabbit', 'Mini Lop', 3, 1.6, NULL, 'Teeth need checking twice a year'),
  ('Tarn', 'Dog', 'Border Collie', 4, 18, '985100000688', 'Muzzle before examining'),
  ('Clover', 'Goat', 'Toggenburg', 4, 54, NULL, 'Seen at the farm'),
  ('Pixel', 'Cat', 'Bengal', 5, 4.4, '985100000701', NULL),
  ('Admiral', 'Parrot', 'African Grey', 5, 0.4, NULL, 'Plucks feathers when bored');

CREATE TABLE veterinarians (id serial PRIMARY KEY, name text NOT NULL, email text, specialty text, licence_number text, on_call boolean);
INSERT INTO veterinarians (name, email, specialty, licence_number, on_call) VALUES
  ('Helen Okafor', 'helen@example.test', 'Orthopaedic surgery', 'VL-20418', true),
  ('Rui Tavares', 'rui@example.test', 'Exotic animals', 'VL-31977', false),
  ('Nora Whitlock', 'nora@example.test', 'Farm animals', 'VL-18250', false);

CREATE TABLE appointments (id serial PRIMARY KEY, title text NOT NULL, starts_at timestamptz NOT NULL,
  patient_id int NOT NULL REFERENCES patients ON DELETE CASCADE,
  veterinarian_id int REFERENCES veterinarians ON DELETE SET NULL, room text, confirmed boolean);
INSERT INTO appointments (title, starts_at, patient_id, veterinarian_id, room, confirmed)
SELECT title, timestamptz '2024-05-06 09:00Z' + n * interval '1 day', 1 + (n - 1) % 7,
  (ARRAY[1, 1, 2, 1, 3, 1, 2])[1 + (n - 1) % 7], 'Room ' || 1 + n % 3, n % 4 > 0
FROM unnest(ARRAY['Ear infection', 'Annual check', 'Dental trim', 'Cruciate ligament repair', 'Hoof trim', 'Neutering',
  'Beak check', 'Ear follow-up', 'Blood test', 'Nail clip', 'Stitches out', 'Pregnancy scan']) WITH ORDINALITY AS t (title, n);

CREATE TABLE vaccinations (id serial PRIMARY KEY, vaccine text NOT NULL, patient_id int NOT NULL REFERENCES patients ON DELETE CASCADE,
  given_on date NOT NULL, next_due date, batch text);
INSERT INTO vaccinations (vaccine, patient_id, given_on, next_due, batch) VALUES
  ('Rabies', 1, '2024-01-15', '2027-01-15', 'RB-7741'),
  ('Feline leukaemia', 2, '2024-02-02', '2025-02-02', 'FL-2093'),
  ('Myxomatosis', 3, '2024-03-11', '2025-03-11', 'MX-5520'),
  ('Leptospirosis', 4, '2024-03-20', '2025-03-20', 'LP-8816');

CREATE TABLE suppliers (id serial PRIMARY KEY, name text NOT NULL, email text, phone text, delivery_day text);
INSERT INTO suppliers (name, email, phone, delivery_day) VALUES
  ('Northmoor Animal Health', 'orders@northmoor.example.test', '01632 960801', 'Tuesday'),
  ('Kestrel Pharma', 'sales@kestrel.example.test', '01632 960802', 'Friday'),
  ('Dale Surgical', 'desk@dale.example.test', '01632 960803', 'Monday');

CREATE TABLE medicines (id serial PRIMARY KEY, name text NOT NULL, supplier_id int REFERENCES suppliers ON DELETE SET NULL,
  unit_price real, units_in_stock int, storage text);
INSERT INTO medicines (name, supplier_id, unit_price, units_in_stock, storage) VALUES
  ('Meloxicam', 1, 14.5, 40, 'Shelf B'),
  ('Insulin', 2, 38, 6, 'Fridge 2, top drawer'),
  ('Ear drops', 1, 9.75, 22, 'Shelf A'),
  ('Ketamine', 2, 27, 4, 'Locked cabinet'),
  ('Worming tablets', 3, 3.2, 180, 'Front desk');

CREATE TABLE prescriptions (id serial PRIMARY KEY, patient_id int NOT NULL REFERENCES patients ON DELETE CASCADE,
  medicine_id int NOT NULL REFERENCES medicines ON DELETE CASCADE, dosage text NOT NULL, issued_on date, refills int);
INSERT INTO prescriptions (patient_id, medicine_id, dosage, issued_on, refills) VALUES
  (1, 3, 'Four drops twice daily', '2024-05-07', 0),
  (4, 1, '1.8 mg once daily with food', '2024-05-10', 2),
  (2, 2, 'Two units every twelve hours', '2024-05-15', 5);

CREATE TABLE invoices (id serial PRIMARY KEY, name text NOT NULL, owner_id int NOT NULL REFERENCES owners ON DELETE CASCADE,
  total real NOT NULL, due_on date, paid boolean);
INSERT INTO invoices (name, owner_id, total, due_on, paid) VALUES
  ('INV-2401', 1, 64.75, '2024-06-07', true),
  ('INV-2402', 2, 121, '2024-06-08', true),
  ('INV-2403', 3, 45, '2024-06-09', false),
  ('INV-2404', 4, 1850, '2024-06-10', false);

CREATE TABLE payments (id serial PRIMARY KEY, invoice_id int NOT NULL REFERENCES invoices, amount real NOT NULL, method text, received_on date);
INSERT INTO payments (invoice_id, amount, method, received_on) VALUES
  (1, 64.75, 'Card', '2024-05-07'),
  (2, 121, 'Bank transfer', '2024-05-21'),
  (4, 600, 'Cheque', '2024-05-24');
