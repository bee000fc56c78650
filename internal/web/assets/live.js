// Keeps a session's page up to date. The streams only say that there is news: the server renders it,
// as this same page from the next index on, and the new parts are moved in.
import { find } from "./dom.js";

const KEPT_MESSAGES = 1000;
const PAUSE_MS = 300;
const RETRY_MS = 3000;

const logs = ["#chat", "#operator"].map((id) => find(id, HTMLElement));
const connection = find("#connection", HTMLElement);

/** @type {EventSource[]} */
let streams = [];
let stale = false;
let fetching = false;

/** @type {(log: HTMLElement, news: HTMLElement) => void} */
function extend(log, news) {
  const list = find("ol", HTMLElement, log);
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  list.append(...find("ol", HTMLElement, news).children);
  while (atEnd && list.childElementCount > KEPT_MESSAGES) list.firstElementChild?.remove();
  if (atEnd) log.scrollTop = log.scrollHeight;
  log.dataset.next = news.dataset.next;
  log.querySelector("[rel=next]")?.remove();
  if (news.querySelector("[rel=next]")) stale = true;
}

/** @param {string[][]} query */
async function fetchPage(query) {
  const response = await fetch(`?${new URLSearchParams(query)}`, { credentials: "omit" });
  if (!response.ok) throw new Error(`the page answered ${response.status}`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// The end of a game opens its operator's DMs, so everything is read again.
async function finish() {
  find("main", HTMLElement).replaceWith(find("main", HTMLElement, await fetchPage([])));
  document.removeEventListener("visibilitychange", listen);
  for (const stream of streams.splice(0)) stream.close();
  stale = false;
  for (const log of document.querySelectorAll(".transcript")) log.scrollTop = log.scrollHeight;
}

async function fetchNews() {
  const page = await fetchPage(logs.map((log) => [log.id, log.dataset.next ?? ""]));
  if (page.querySelector("#standing .ended")) return finish();
  for (const log of logs) extend(log, find(`#${log.id}`, HTMLElement, page));
  for (const id of ["#standing", "#seats"]) {
    const [shown, fresh] = [find(id, HTMLElement), find(id, HTMLElement, page)];
    if (!shown.isEqualNode(fresh)) shown.replaceWith(fresh);
  }
}

// One fetch at a time, with a pause after each, however fast the messages come.
async function catchUp() {
  stale = true;
  if (fetching) return;
  fetching = true;
  while (stale) {
    stale = false;
    const pause = await fetchNews().then(() => PAUSE_MS, () => ((stale = true), RETRY_MS));
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
  fetching = false;
}

function showConnection() {
  connection.textContent = streams.every((stream) => stream.readyState === EventSource.OPEN) ? "Following live" : "Connecting…";
}

// A hidden tab lets go of its streams, since a browser opens only six connections to one host.
function listen() {
  for (const stream of streams) stream.close();
  streams = document.hidden ? [] : logs.map((log) => {
    const stream = new EventSource(`/api/chat/ws/${log.dataset.channel}?events=unnamed&index=${log.dataset.next}`);
    stream.onmessage = catchUp;
    stream.onopen = showConnection;
    stream.onerror = () => {
      showConnection();
      // The browser retries a broken stream by itself, but not a refused one.
      if (stream.readyState === EventSource.CLOSED) setTimeout(() => streams.includes(stream) && listen(), RETRY_MS);
    };
    return stream;
  });
  showConnection();
}

for (const log of logs) log.scrollTop = log.scrollHeight;
document.addEventListener("visibilitychange", listen);
listen();
