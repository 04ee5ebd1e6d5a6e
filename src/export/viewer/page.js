// Starts the viewer on the data in the exported page, and keeps its state in the URL.
{
  /** @param {string} id */
  const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const viewer = pwgViewer.mount(
    part("viewer"),
    JSON.parse(part("map").textContent),
    (_, state) => {
      const given = Object.entries(state).flatMap(([name, value]) =>
        value ? [[name, value]] : [],
      );
      history.replaceState(null, "", `#${new URLSearchParams(given)}`);
    },
  );
  const follow = () => viewer.restore(new URLSearchParams(location.hash.slice(1)));
  addEventListener("hashchange", follow);
  if (location.hash) follow();
}
