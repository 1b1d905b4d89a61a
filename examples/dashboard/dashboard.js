const runs = document.querySelector("#runs");

runs.addEventListener("click", ({ target }) => {
  if (target.matches("button")) document.querySelector("#details").src = target.nextElementSibling.src;
});

runs.addEventListener("prowlens-report", () => {
  const reports = [...runs.querySelectorAll("prow-lens")].flatMap((badge) => badge.report ?? []);
  const failed = reports.filter(({ verdict }) => verdict.outcome === "failed");
  document.querySelector("#tally").textContent = `${failed.length} of ${reports.length} failed`;
});

document.querySelector("form").addEventListener("submit", (event) => {
  event.preventDefault();
  const row = runs.firstElementChild.cloneNode(true);
  row.querySelector("prow-lens").setAttribute("src", event.target.link.value);
  runs.append(row);
  event.target.reset();
});
