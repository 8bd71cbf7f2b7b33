// Takes requests from the native host. A request belongs to the session that the host labelled it with.

import { command, detachAll, detachTab, watchDebugger } from "./debugging.js";
import { claim, end, groupOf, join, numbersOf, ownerOf, restore, tabsOf } from "./groups.js";

/** @typedef {{id: number, op: string, [field: string]: any}} Request */

const HOST = "dev.webken.host";
const LONGEST_RETRY = 10_000;
const CANCELLED = "cancelled";

/** @type {chrome.runtime.Port | null} */
let port = null;
let retry = 0;
/** The pieces so far of a message that was too large for one. */
let pieces = "";
/** Each live session's requests start in the order that they came. @type {Map<string, Promise<unknown>>} */
const queues = new Map();
let isCancelled = false;
const ready = Promise.all([restore(), detachAll(), chrome.storage.session.get(CANCELLED)]).then(([, , stored]) => {
  isCancelled = Boolean(stored[CANCELLED]);
});

/** @type {Record<string, (session: string, request: Request) => Promise<object>>} */
const OPERATIONS = {
  async hello() {
    const brands = /** @type {{brand: string}[]} */ (Reflect.get(navigator, "userAgentData")?.brands ?? []);
    const names = brands.map(({ brand }) => brand).filter((brand) => !/Not.A.Brand|^Chromium$/.test(brand));
    return { version: chrome.runtime.getManifest().version, browser: names[0] ?? "Chromium" };
  },
  async tabs(session, { name }) {
    await claim(session, String(name));
    const own = await tabsOf(session);
    const numbers = await numbersOf(
      session,
      own.map((tab) => Number(tab.id)),
    );
    const tabs = own.map((tab, at) => ({
      id: tab.id,
      number: numbers[at],
      url: tab.url || tab.pendingUrl || "",
      title: tab.title ?? "",
    }));
    return { tabs, others: (await chrome.tabs.query({})).length - own.length, group: groupOf(session) };
  },
  async open(session) {
    const [neighbour] = await tabsOf(session);
    const hasWindow = (await chrome.windows.getAll({ windowTypes: ["normal"] })).length > 0;
    const tab = hasWindow
      ? await chrome.tabs.create({ url: "about:blank", active: false, windowId: neighbour?.windowId })
      : (await chrome.windows.create({ url: "about:blank" }))?.tabs?.[0];
    await join(session, Number(tab?.id));
    return { tab: tab?.id };
  },
  async close(session, { tab }) {
    await chrome.tabs.remove(await owned(session, tab));
    return {};
  },
  async front(session, { tab }) {
    await chrome.tabs.update(await owned(session, tab), { active: true });
    return {};
  },
};

/** @param {string} session @param {number} tab */
async function owned(session, tab) {
  if ((await ownerOf(tab)) !== session) throw new Error(`Tab ${tab} is not in your group.`);
  return tab;
}

/** @param {string} session @param {object} message */
function send(session, message) {
  port?.postMessage({ session, message });
}

/** Resolves once the request is under way. @param {string} session @param {Request} request */
async function start(session, request) {
  const { id, op } = request;
  /** @param {object} result */
  const answer = (result) => send(session, { id, result });
  /** @param {any} error */
  const refuse = (error) => send(session, { id, error: String(error?.message ?? error) });
  try {
    if (isCancelled && op !== "hello") send(session, { id, cancelled: true });
    else if (op === "cdp") (await command(session, request, owned)).result.then(answer).catch(refuse);
    else if (Object.hasOwn(OPERATIONS, op)) answer(await OPERATIONS[op](session, request));
    else throw new Error("There is no such request.");
  } catch (error) {
    refuse(error);
  }
}

/** @param {string} session @param {() => Promise<unknown>} work */
function enqueue(session, work) {
  const queued = (queues.get(session) ?? ready).then(work).catch(console.error);
  queues.set(session, queued);
  return queued;
}

/** @param {string} session */
async function release(session) {
  const released = enqueue(session, () => Promise.all([detachAll(session), end(session)]));
  await released;
  if (queues.get(session) === released) queues.delete(session);
}

/** @param {{session: string, message?: Request, piece?: string, last?: boolean}} frame */
function receive({ session, message, piece, last }) {
  retry = 0;
  if (piece !== undefined) {
    pieces += piece;
    if (!last) return;
    const whole = pieces;
    pieces = "";
    receive(JSON.parse(whole));
  } else if (message) enqueue(session, () => start(session, message));
  else release(session);
}

function connect() {
  if (port) return;
  port = chrome.runtime.connectNative(HOST);
  if (!isCancelled) chrome.action.setTitle({ title: "webken" });
  port.onMessage.addListener(receive);
  port.onDisconnect.addListener(() => {
    const cause = chrome.runtime.lastError?.message ?? "";
    chrome.action.setTitle({ title: `webken cannot reach its native host. ${cause} Run: webken chrome` });
    port = null;
    pieces = "";
    for (const session of queues.keys()) release(session);
    retry = Math.min(retry * 2 || 250, LONGEST_RETRY);
    setTimeout(connect, retry);
  });
}

/** @param {boolean} cancelled */
function setCancelled(cancelled) {
  isCancelled = cancelled;
  chrome.storage.session.set({ [CANCELLED]: cancelled });
  chrome.action.setBadgeText({ text: cancelled ? "off" : "" });
  chrome.action.setTitle({ title: cancelled ? "webken is stopped. Click to let agents go on." : "webken" });
}

watchDebugger(send, () => {
  setCancelled(true);
  detachAll();
  for (const session of queues.keys()) send(session, { event: CANCELLED });
});

chrome.tabs.onUpdated.addListener((tab, { groupId }) => groupId === undefined || detachTab(tab, groupId));

// Not `openerTabId`, which is also set on a tab that the user opens beside one of ours.
chrome.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, tabId }) => {
  const session = await ownerOf(sourceTabId);
  if (!session || !queues.has(session) || isCancelled) return;
  enqueue(session, () => join(session, tabId).then(() => send(session, { event: "opened", tab: tabId })));
});

chrome.action.onClicked.addListener(() => {
  setCancelled(false);
  connect();
});

// Chrome stops a worker that has no host to talk to. These wake it to try again.
chrome.runtime.onStartup.addListener(connect);
chrome.alarms.onAlarm.addListener(connect);
chrome.alarms.create({ periodInMinutes: 0.5 });
connect();
