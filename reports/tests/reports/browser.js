// What a reader does on the page. The outcome goes in the title, where the Rust test reads it.

const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(element => element.textContent);
const listed = () => texts("#list tbody td:first-child");
const click = (selector, text) => all(selector).find(element => element.textContent === text).click();

function set(id, property, value) {
  const control = document.getElementById(id);
  control[property] = value;
  control.dispatchEvent(new Event("input", { bubbles: true }));
}

function expect(actual, expected) {
  const [got, wanted] = [actual, expected].map(value => JSON.stringify(value));
  if (got !== wanted) throw new Error(`got ${got}, wanted ${wanted}`);
}

function reportOn(steps) {
  // An error in an event's handler does not reach the code that sent the event.
  let outcome = "passed";
  addEventListener("error", event => (outcome = event.message));
  try {
    steps();
  } catch (error) {
    outcome = error.stack;
  }
  document.title = outcome;
}

function searchAndFilter() {
  expect([texts("h2")[0], texts(".finding h3")[0], listed().length], ["Diagnosed faults", "z-for-w", 12]);
  set("search", "value", "TABLE.EXP");
  expect(listed(), ["fog.table.exp", "fog.table.exp2"]);
  set("search", "value", "float targets");
  expect(listed(), ["fog.float"]);
  set("search", "value", "light");
  set("status", "value", "pass");
  expect([listed(), texts("#count")], [[], ["0 of 12 cases"]]);
  click(".finding a", "3 cases");
  expect(listed(), ["fog.table.both", "fog.table.exp", "fog.table.exp2"]);
  click("#runs .badge", "1 crash");
  expect(listed(), ["fog.points"]);
}

function openFailingCase() {
  click("#list a", "fog.table.exp");
  expect([all("dialog[open]").length, location.hash], [1, "#case=fog.table.exp"]);
  const [expected, actual, difference] = all("dialog canvas").map(canvas => canvas.getContext("2d"));
  const pixel = (picture, at) => [...picture.getImageData(at, at, 1, 1).data];
  expect([pixel(expected, 0), pixel(expected, 15), pixel(actual, 15)], [[255, 0, 0, 255], [28, 177, 177, 255], [63, 150, 150, 255]]);
  expect([pixel(difference, 0)[0], pixel(difference, 15)[0]], [16, 255]);
  expect([all("dialog .band").length, all("dialog circle").length, all("dialog circle.fail").length], [2, 512, 252]);
  for (const text of ["The driver has z-for-w.", "documented", "Table fog uses eye distance.", "not drawn"]) {
    expect([text, texts("dialog")[0].includes(text)], [text, true]);
  }
  expect(all("dialog a").map(link => link.href), ["https://example.com/fog", "https://example.com/page"]);
  expect(texts("dialog pre"), ["fogcheck run --dll 'my build/d3d9.dll' --filter fog.table.exp --out fogcheck-rerun"]);
  click("dialog button", "Close");
  expect(all("dialog[open]").length, 0);
}

function compareDrivers() {
  expect(texts("#list th"), ["case", "run-1", "run-2"]);
  set("differ", "checked", true);
  expect([listed(), texts("#list .badge")], [["light.spot", "fog.vertex"], ["fail", "pass", "pass", "absent"]]);
  click("#list a", "fog.vertex");
  expect(texts("dialog h3"), ["run-1", "run-2"]);
}

function showHostileText(hostile) {
  click("#list a", hostile);
  expect([texts("dialog h2"), all("a[href^=javascript]").length], [[hostile], 0]);
  expect([all("img").length, "injected" in window, texts("#runs")[0].includes("<img src=x")], [0, false, true]);
}

function browseWholeSuite() {
  expect([listed().length, all("canvas, svg").length], [200, 0]);
  click("#more", "Show all 1,500");
  expect(listed().length, 1500);
  set("search", "value", "case.1499");
  click("#list a", "fog.case.1499");
  expect(all("dialog canvas").length, 3);
}
