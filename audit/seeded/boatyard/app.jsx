// A small client-rendered app with a router, an API, tabs and dialogs, for seeding changes into.
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

function go(path) {
  history.pushState(null, "", path);
  dispatchEvent(new PopStateEvent("popstate"));
}

function Link({ to, children }) {
  return <a href={to} onClick={(event) => (event.preventDefault(), go(to))}>{children}</a>;
}

function useData(path) {
  const [data, setData] = useState();
  useEffect(() => {
    setData(undefined);
    fetch(`/api${path}`).then((response) => response.ok && response.json()).then(setData);
  }, [path]);
  return data;
}

function Page({ title, children }) {
  useEffect(() => void (document.title = `${title} · Boatyard`), [title]);
  return <main><h1>{title}</h1>{children}</main>;
}

function Dialog({ opener, title, children }) {
  const [isOpen, setOpen] = useState(false);
  const send = (event) => (event.preventDefault(), fetch("/api/save", { method: "POST" }));
  return <>
    <button onClick={() => setOpen(true)}>{opener}</button>
    {isOpen && <div role="dialog" aria-label={title}>
      <h2>{title}</h2>
      <form onSubmit={send}>{children}<button>Save</button></form>
      <button onClick={() => setOpen(false)}>Close</button>
    </div>}
  </>;
}

function Home() {
  const tide = useData("/tide");
  return <Page title="Today">{tide && <p>High water is on {tide.high}.</p>}<Link to="/boats">See all boats</Link></Page>;
}

function Boats() {
  const [boats, moorings] = [useData("/boats"), useData("/moorings")];
  return <Page title="Boats">
    <Dialog opener="Add boat" title="New boat">
      <label>Name <input name="name" required /></label>
      <label>Length <input name="length" type="number" min="2" max="30" /></label>
      <label>Hull <select name="hull"><option>Wood</option><option>Steel</option><option>Fibreglass</option></select></label>
      <label>Mooring <select name="mooring">{moorings && moorings.map(({ name }) => <option key={name}>{name}</option>)}</select></label>
    </Dialog>
    <a href="/boats.csv" download>Export boats</a>
    {boats && <table>
      <thead><tr><th>Name</th><th>Owner</th><th>Launched</th></tr></thead>
      <tbody>{boats.map((boat) => <tr key={boat.id}><td><Link to={`/boats/${boat.id}`}>{boat.name}</Link></td><td>{boat.owner}</td><td>{boat.launched}</td></tr>)}</tbody>
    </table>}
  </Page>;
}

function Repairs({ id }) {
  const repairs = useData(`/boats/${id}/repairs`);
  return <section>
    <h2>Repairs</h2>
    {repairs && <ul>{repairs.map((repair) => <li key={repair}>{repair}</li>)}</ul>}
    {repairs && <Dialog opener="Book repair" title="New repair"><label>Work <textarea name="work" /></label></Dialog>}
  </section>;
}

function Boat({ id }) {
  const [boat, [tab, setTab]] = [useData(`/boats/${id}`), useState("Details")];
  if (!boat) return <Page title="Boat" />;
  return <Page title={boat.name}>
    <div role="tablist">{["Details", "Repairs"].map((name) => <button role="tab" key={name} aria-selected={name === tab} onClick={() => setTab(name)}>{name}</button>)}</div>
    {tab === "Repairs" ? <Repairs id={id} /> : <p>{boat.owner} launched her on {boat.launched}.</p>}
    <button onClick={() => fetch(`/api/boats/${id}`, { method: "DELETE" })}>Delete boat</button>
  </Page>;
}

function Moorings() {
  const moorings = useData("/moorings");
  return <Page title="Moorings">
    {moorings && <ul>{moorings.map(({ id, name }) => <li key={id}><Link to={`/moorings/${id}`}>{name}</Link></li>)}</ul>}
  </Page>;
}

function Mooring({ id }) {
  const mooring = useData(`/moorings/${id}`);
  return mooring ? <Page title={mooring.name}><p>It is {mooring.depth} m deep.</p><Link to="/moorings">Back</Link></Page> : null;
}

function Settings() {
  return <Page title="Settings">
    <form method="post" action="/api/settings">
      <label>Yard name <input name="yard" maxLength="40" /></label>
      <label>Postcode <input name="postcode" pattern="[A-Z0-9 ]+" /></label>
      <label>Contact <input name="contact" type="email" /></label>
      <label>Logo <input name="logo" type="file" accept=".png,.svg" /></label>
      <button>Update settings</button>
    </form>
  </Page>;
}

function App() {
  const [path, setPath] = useState(location.pathname);
  useEffect(() => addEventListener("popstate", () => setPath(location.pathname)), []);
  const [, section, id] = path.split("/");
  const pages = { "": Home, boats: id ? Boat : Boats, moorings: id ? Mooring : Moorings, settings: Settings };
  const Shown = pages[section] ?? (() => <Page title="Not found" />);
  return <>
    <nav><Link to="/">Today</Link> <Link to="/boats">Boats</Link> <Link to="/moorings">Moorings</Link> <Link to="/settings">Settings</Link></nav>
    <Shown key={path} id={id} />
  </>;
}

createRoot(document.getElementById("app")).render(<App />);
