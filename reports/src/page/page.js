// The findings of each run, the list of cases, and one case in detail.

const { descriptions, runs } = JSON.parse(byId("data").textContent);
const STATUSES = ["pass", "info", "skip", "fail", "flaky", "crash", "timeout"];
const FAILURES = STATUSES.slice(3);
const FINDINGS_SHOWN = runs.length > 1 ? 4 : 8;
const ROWS_AT_ONCE = 200;
const POLICY = "Exceeds this project's precision policy, and breaks no rule of Direct3D.";

const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);
const fails = row => FAILURES.includes(row?.status);
const title = finding => finding.faults.map(fault => fault.name).join(" or ") || `unexplained: ${finding.rule}`;
const findings = runs.flatMap(run => run.findings.map(finding => Object.assign(finding, { run, has: new Set(finding.cases) })));

// Each case with its row in each run, failing cases first.
const cases = new Map();
runs.forEach((run, column) => {
  for (const row of run.rows) {
    if (!cases.has(row.case)) cases.set(row.case, { name: row.case, rows: runs.map(() => null) });
    cases.get(row.case).rows[column] = row;
  }
});
for (const entry of cases.values()) {
  entry.description = own(descriptions, entry.name) ?? "";
  const words = entry.rows.flatMap(row => (row ? [row.rule, row.fault, row.detail] : []));
  entry.text = [entry.name, entry.description, ...words].join(" ").toLowerCase();
  entry.fails = entry.rows.some(fails);
}
const ordered = [...cases.values()].sort((a, b) => b.fails - a.fails || (a.name < b.name ? -1 : 1));

const caseHash = name => `#case=${encodeURIComponent(name)}`;
const caseLink = name => action({ class: "name", href: caseHash(name) }, name, () => openCase(name));

function ruleText(run, id) {
  const rule = own(run.rules, id);
  const contrary = rule?.contrary && [" ", html("em", {}, "Against it: "), rule.contrary];
  return id && html("p", {}, html("code", {}, id), rule && [" ", badge("grade", rule.grade), " ", rule.statement, contrary]);
}

// A stored run is a user's file, so only a web address becomes a link.
function sourceLink([title, url], index) {
  return [index > 0 && ", ", url.startsWith("https://") ? html("a", { href: url, rel: "noreferrer" }, title) : title];
}

function causeText(finding) {
  const several = finding.faults.length > 1;
  return [
    several && html("p", { class: "quiet" }, "This run cannot tell them apart."),
    finding.faults.map(({ name, cause }) => html("p", {}, several && [html("code", {}, name), ": "], cause)),
    finding.faults.map(({ beneath }) =>
      beneath && html("p", { class: "warning" }, `The cause may lie beneath the Direct3D layer: ${beneath}.`)),
    Object.entries(finding.resembles).map(([fault, name]) =>
      html("p", {}, "It resembles ", html("code", {}, fault), ", which would also fail ", caseLink(name), ".")),
  ];
}

function findingCard(finding) {
  const showCases = () => setFilters("", String(findings.indexOf(finding)));
  return html("article", { class: `card finding ${finding.kind ?? "unsettled"}` },
    html("div", { class: "row" },
      html("h3", {}, title(finding)),
      action({ class: "end", href: "#cases" }, counted(finding.cases.length, "case"), showCases)),
    causeText(finding),
    finding.kind === "precision" && html("p", { class: "warning" }, POLICY),
    html("div", { class: "quiet" }, ruleText(finding.run, finding.rule)),
    html("p", {}, "Example: ", caseLink(finding.example)),
    runs.length === 1 && finding.sample && html("p", { class: "quiet" }, finding.sample));
}

function findingGroup(heading, group) {
  const cards = some => html("div", { class: "findings" }, some.map(findingCard));
  const rest = group.slice(FINDINGS_SHOWN);
  return group.length > 0 && [
    html("h2", {}, heading),
    cards(group.slice(0, FINDINGS_SHOWN)),
    rest.length > 0 && html("details", {}, html("summary", {}, `${rest.length} more`), cards(rest)),
  ];
}

function runColumn(run) {
  const counts = STATUSES.map(status => [status, run.rows.filter(row => row.status === status).length]).filter(([, n]) => n);
  const count = ([status, n]) =>
    action({ class: `badge ${status}`, href: "#cases" }, `${n.toLocaleString("en")} ${status}`, () => setFilters(status, ""));
  const samples = run.rows.reduce((sum, row) => sum + row.samples, 0);
  return html("section", {},
    html("div", { class: "card" },
      html("div", { class: "row" }, html("h3", {}, run.name), quiet(run.label)),
      run.caveat && html("p", { class: "warning" }, `Note: ${run.caveat}.`),
      html("div", { class: "bar" }, counts.map(([status, n]) => html("span", { class: status, style: `flex: ${n}` }))),
      html("div", { class: "row" }, counts.map(count), quiet(counted(samples, "sample"), run.profile && `, profile ${run.profile}`)),
      run.setup.length > 0 && html("details", {}, html("summary", {}, "Setup"),
        html("dl", {}, run.setup.map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)])))),
    !run.rows.some(fails) && html("h2", {}, "No case fails"),
    findingGroup("Diagnosed faults", run.findings.filter(finding => finding.kind && finding.faults.length)),
    findingGroup("Unexplained failures", run.findings.filter(finding => !finding.faults.length)),
    findingGroup("Unsettled behaviour, which fails nobody", run.findings.filter(finding => !finding.kind)));
}

const statusBadge = row => badge(row?.kind === "precision" && row.status === "fail" ? "precision" : row?.status ?? "absent");

function listRow({ name, description, rows }) {
  // A row's own `fault` also names lookalikes that explain fewer cases.
  const cause = run => run.findings.filter(finding => finding.faults.length && finding.has.has(name)).map(title).join(", ");
  const note = (row, run) => cause(run) || row.detail || (row.status === "fail" && `error ${short(row.error)}`);
  return html("tr", {},
    html("td", { title: description }, caseLink(name)),
    rows.map((row, column) => html("td", {}, statusBadge(row), row && quiet(note(row, runs[column])))),
    runs.length === 1 && html("td", {}, html("code", {}, rows[0].rule)));
}

function showList(limit = ROWS_AT_ONCE) {
  const words = byId("search").value.toLowerCase().split(/[\s*]+/);
  const status = byId("status").value;
  const finding = findings[byId("cause").value];
  const differ = byId("differ").checked;
  const matching = ordered.filter(entry =>
    words.every(word => entry.text.includes(word)) &&
    (!status || (status === "failures" ? entry.fails : entry.rows.some(row => row?.status === status))) &&
    (!finding || finding.has.has(entry.name)) &&
    (!differ || entry.rows.some(row => row?.status !== entry.rows[0]?.status)));
  byId("list").tBodies[0].replaceChildren(...matching.slice(0, limit).map(listRow));
  byId("count").value = `${matching.length.toLocaleString("en")} of ${counted(ordered.length, "case")}`;
  byId("more").hidden = matching.length <= limit;
  byId("more").textContent = `Show all ${matching.length.toLocaleString("en")}`;
}

function setFilters(status, cause) {
  [byId("search").value, byId("status").value, byId("cause").value, byId("differ").checked] = ["", status, cause, false];
  showList();
  byId("cases").scrollIntoView();
}

function sampleTable(samples) {
  const cells = (tag, texts) => html("tr", {}, texts.map(text => html(tag, {}, text)));
  return html("div", { class: "scroll" }, html("table", { class: "samples" },
    cells("th", ["sample", "reference", "low", "high", "actual", "inputs"]), samples.map(sample => cells("td", sample))));
}

function caseSection(run, row) {
  const heading = text => html("h4", {}, text);
  const measured = row?.samples > 0 &&
    quiet(`${row.failed.toLocaleString("en")} of ${counted(row.samples, "sample")} fail; largest error ${short(row.error)}`);
  const head = html("div", { class: "row" }, html("h3", {}, run.name), statusBadge(row), measured);
  if (!row) return html("section", {}, head);
  const { evidence, sources } = own(run.rules, row.rule) ?? {};
  const source = ({ source }) => source && html("p", { class: "quiet" }, "Reported: ", linked(source));
  return html("section", {}, head,
    row.detail && html("p", {}, row.detail),
    row.status === "fail" && row.kind === "precision" && html("p", { class: "warning" }, POLICY),
    run.findings.filter(finding => finding.has.has(row.case))
      .map(finding => [heading(`Cause: ${title(finding)}`), causeText(finding), finding.faults.map(source)]),
    row.rule && [heading("Rule"), ruleText(run, row.rule)],
    evidence && html("p", { class: "quiet" }, "Evidence: ", linked(evidence)),
    sources?.length > 0 && html("p", { class: "quiet" }, "Sources: ", sources.map(sourceLink)),
    row.scene && [pictures(row.scene), plots(row.scene)],
    row.worst.length > 0 && [heading("Worst samples"), sampleTable(row.worst)],
    row.rerun && [heading("Run it again"), html("pre", {}, row.rerun)]);
}

function openCase(name) {
  const entry = cases.get(name);
  if (!entry) return;
  const dialog = byId("case");
  const sections = runs.map((run, column) => [run, entry.rows[column]]).sort((a, b) => fails(b[1]) - fails(a[1]));
  dialog.replaceChildren(html("div", {},
    html("div", { class: "row" },
      html("h2", {}, html("code", {}, name)), html("form", { class: "end", method: "dialog" }, html("button", {}, "Close"))),
    html("p", {}, entry.description),
    sections.map(([run, row]) => caseSection(run, row))));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  history.replaceState(null, "", caseHash(name));
}

function openLinkedCase() {
  openCase(new URLSearchParams(location.hash.slice(1)).get("case"));
}

const option = (value, text) => html("option", { value }, text);
byId("runs").append(...runs.map(runColumn));
byId("list").tHead.append(html("tr", {},
  ["case", ...(runs.length > 1 ? runs.map(run => run.name) : ["result", "rule"])].map(text => html("th", {}, text))));
byId("status").append(option("", "Any status"), option("failures", "Any failure"), ...STATUSES.map(status => option(status, status)));
byId("cause").append(option("", "Any cause"), ...findings.map((finding, index) =>
  option(index, runs.length > 1 ? `${finding.run.name}: ${title(finding)}` : title(finding))));
byId("differ-label").hidden = runs.length === 1;
byId("controls").addEventListener("input", () => showList());
byId("more").addEventListener("click", () => showList(Infinity));
byId("case").addEventListener("close", () => byId("case").open || history.replaceState(null, "", "#"));
addEventListener("hashchange", openLinkedCase);
showList();
openLinkedCase();
