// One request fetches every edit that the slider can reach; all after it happens here.

const byId = (id) => document.getElementById(id);
const slider = byId("threshold");
const REFUSALS = {
  413: "文本太长，请分段检查 The text is too long: check it in parts",
  503: "服务器正忙，请稍后再试 The server is busy: try again soon",
};

let characters = []; // code points, as the server counts them; a string counts an emoji twice
let edits = []; // each may gain a `decision`: "accepted" or "rejected"
let threshold; // kept apart from the slider, which rounds it

async function ask(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("无法连接服务器 Cannot reach the server");
  });
  if (response.ok) return response.json();
  throw new Error(REFUSALS[response.status] ?? `出错了 Error ${response.status}`);
}

async function check() {
  byId("check").disabled = true;
  say("检查中… Checking…");
  try {
    if (threshold === undefined) {
      threshold = (await ask("health")).threshold;
      slider.min = Math.min(slider.min, threshold);
      slider.value = threshold;
    }
    const record = await ask("correct", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ text: byId("source").value, threshold: Number(slider.min) }),
    });
    characters = Array.from(record.source);
    edits = record.edits;
    showReview();
  } catch (error) {
    byId("review").hidden = true;
    say(error.message, "failure");
  } finally {
    byId("check").disabled = false;
  }
}

function say(message, kind = "") {
  Object.assign(byId("status"), { textContent: message, className: kind });
}

// A person's decision outlasts the threshold.
const shownEdits = () => edits.filter((edit) => edit.decision || edit.score >= threshold);

// The text in pieces, with `show(edit)` in place of each shown edit.
function piecesOfText(show) {
  const pieces = [];
  let done = 0;
  for (const edit of shownEdits()) {
    pieces.push(characters.slice(done, edit.start).join(""), show(edit));
    done = edit.end;
  }
  return [...pieces, characters.slice(done).join("")];
}

// Strings become text nodes, so markup in them stays text.
function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
  return parent;
}

const element = (tag, children) => fill(document.createElement(tag), children);

function changeOf(edit) {
  if (edit.replacement === null) return [element("u", [edit.source])];
  return [element("del", [edit.source]), element("ins", [edit.replacement])];
}

function outputOf(edit) {
  if (edit.decision === "rejected") return edit.source;
  return edit.replacement ?? `【${edit.source}】`;
}

// An edit's mark in the text and its row in the list, which show its decision together.
function viewOf(edit) {
  const mark = element("mark", changeOf(edit));
  const row = byId("edit-row").content.firstElementChild.cloneNode(true);
  const buttons = row.querySelectorAll("button");
  const before = characters.slice(Math.max(0, edit.start - 2), edit.start).join("");
  const after = characters.slice(edit.end, edit.end + 2).join("");
  fill(row.querySelector(".change"), [before, ...changeOf(edit), after]);
  row.querySelector(".score").textContent = edit.score.toFixed(2);

  function decide(decision) {
    edit.decision = decision;
    mark.className = row.className = decision;
    for (const button of buttons) button.setAttribute("aria-pressed", button.value === decision);
    showResult();
  }
  for (const button of buttons) button.onclick = () => decide(button.value);
  mark.title = "点击切换 Click to reject or accept";
  mark.onclick = () => {
    decide(edit.decision === "rejected" ? "accepted" : "rejected");
    row.scrollIntoView({ block: "nearest" });
  };
  return { mark, row };
}

function showReview() {
  const shown = shownEdits();
  for (const edit of shown) edit.view ??= viewOf(edit);
  fill(byId("marked"), piecesOfText((edit) => edit.view.mark));
  fill(byId("edits"), shown.map((edit) => edit.view.row));
  byId("threshold-value").value = threshold.toFixed(2);
  byId("review").hidden = false;
  say(shown.length ? `发现 ${shown.length} 处 · ${shown.length} found` : "未发现错别字 · None found");
  showResult();
}

function showResult() {
  byId("result").value = piecesOfText(outputOf).join("");
  byId("copied").textContent = "";
}

async function copy() {
  try {
    await navigator.clipboard.writeText(byId("result").value);
  } catch {
    // Plain HTTP from another machine has no clipboard API.
    byId("result").select();
    if (!document.execCommand("copy")) return;
  }
  byId("copied").textContent = "已复制 Copied";
}

byId("check").onclick = check;
byId("copy").onclick = copy;
byId("source").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("check").click();
};
slider.oninput = () => {
  threshold = slider.valueAsNumber;
  showReview();
};
