// Starts the viewer on the data in the exported page, and keeps the selection in the URL.
{
  /** @param {string} id */
  const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const viewer = pwgViewer.mount(part("viewer"), JSON.parse(part("map").textContent), (id) => {
    history.replaceState(null, "", `#${new URLSearchParams(id === null ? {} : { at: id })}`);
  });
  const follow = () => {
    const id = new URLSearchParams(location.hash.slice(1)).get("at");
    if (id !== null) viewer.select(id);
  };
  addEventListener("hashchange", follow);
  follow();
}
