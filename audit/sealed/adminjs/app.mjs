// Serves AdminJS, with its stock actions, over the tables of seed.sql.
import process from "node:process";
import AdminJSExpress from "@adminjs/express";
import { Adapter, Database, Resource } from "@adminjs/sql";
import AdminJS from "adminjs";
import express from "express";

AdminJS.registerAdapter({ Database, Resource });
const connection = { host: `${process.cwd()}/db`, port: 5432, user: "admin", database: "postgres" };
const database = await new Adapter("postgresql", connection).init();

const groups = [
  { name: "Clients", icon: "Users", tables: ["owners", "patients"] },
  { name: "Clinic", icon: "Activity", tables: ["appointments", "vaccinations", "prescriptions", "veterinarians"] },
  { name: "Pharmacy", icon: "Package", tables: ["medicines", "suppliers"] },
  { name: "Billing", icon: "CreditCard", tables: ["invoices", "payments"] },
];
const admin = new AdminJS({
  rootPath: "/admin",
  branding: { companyName: "Fernhill Vets", logo: false, withMadeWithLove: false },
  resources: groups.flatMap(({ tables, ...navigation }) =>
    tables.map((table) => ({
      resource: database.table(table),
      options: {
        navigation,
        // The books are only ever added to.
        actions: Object.fromEntries(
          (table === "payments" ? ["edit", "delete", "bulkDelete"] : []).map((name) => [name, { isAccessible: false }]),
        ),
      },
    })),
  ),
});

/**
 * @param {string} email
 * @param {string} password
 */
const authenticate = (email, password) =>
  email === "admin@example.test" && password === "audit-pass-1" ? { email } : null;

const secret = "audit-cookie-secret";
const router = AdminJSExpress.buildAuthenticatedRouter(admin, { authenticate, cookiePassword: secret }, null, {
  secret,
  resave: false,
  saveUninitialized: false,
});
await admin.initialize();
express().use(admin.options.rootPath, router).listen(Number(process.argv[2]), "127.0.0.1");
