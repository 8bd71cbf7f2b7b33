// CDP, limited to what acts on one tab. Nothing here reaches cookies, storage, headers or another target.

import { groupOf } from "./groups.js";

/** @param {Record<string, string>} byDomain */
const names = (byDomain) =>
  new Set(Object.entries(byDomain).flatMap(([domain, all]) => all.split(/\s+/).map((each) => `${domain}.${each}`)));

const COMMANDS = names({
  DOM: "describeNode getFrameOwner resolveNode setFileInputFiles",
  Emulation: "clearDeviceMetricsOverride setDeviceMetricsOverride setFocusEmulationEnabled",
  Input: "dispatchDragEvent dispatchKeyEvent dispatchMouseEvent insertText setInterceptDrags",
  Log: "enable",
  Network: "enable",
  Page: `addScriptToEvaluateOnNewDocument captureScreenshot createIsolatedWorld enable getFrameTree getNavigationHistory
    navigate navigateToHistoryEntry reload setInterceptFileChooserDialog startScreencast stopLoading stopScreencast`,
  Runtime: "callFunctionOn enable evaluate releaseObjectGroup runIfWaitingForDebugger",
  Target: "setAutoAttach",
});
const CHILDREN = [{ type: "iframe" }, { type: "worker" }];
const UNSENT_EVENT =
  /ExtraInfo$|^Page\.screencast|^Network\.(webSocketFrame(Sent|Received)|webSocketWillSend|eventSourceMessage)/;

/** The session that each attached tab answers to. @type {Map<number, string>} */
const attached = new Map();
/** @type {(session: string, message: object) => void} */
let send = () => {};

/**
 * The result is wrapped, so that the next command can be sent before this one is answered.
 * @param {string} session
 * @param {{[field: string]: any}} request
 * @param {(session: string, tab: number) => Promise<number>} owned
 */
export async function command(session, { tab: tabId, child, method, params }, owned) {
  if (!COMMANDS.has(method)) throw new Error(`${method} is not allowed in the user's browser.`);
  if (method === "Page.navigate" && !/^(https?:\/\/|about:blank$)/.test(params.url)) {
    throw new Error("Only http and https pages may be opened.");
  }
  if (attached.get(tabId) !== session) {
    await chrome.debugger.attach({ tabId: await owned(session, tabId) }, "1.3");
    attached.set(tabId, session);
  }
  const allowed = method === "Target.setAutoAttach" ? { ...params, filter: CHILDREN } : params;
  const sent = chrome.debugger.sendCommand({ tabId, sessionId: child ?? undefined }, method, allowed);
  return { result: sent.then((result) => result ?? {}) };
}

/** @param {number} tabId */
function forget(tabId) {
  const session = attached.get(tabId);
  attached.delete(tabId);
  if (session) send(session, { event: "closed", tab: tabId });
}

/** Lets go of a tab that was dragged out of its session's group. @param {number} tabId @param {number} groupId */
export function detachTab(tabId, groupId) {
  const session = attached.get(tabId);
  if (!session || groupOf(session)?.id === groupId) return;
  forget(tabId);
  chrome.debugger.detach({ tabId }).catch(() => {});
}

/** With no session, also what an earlier run of this worker left attached. @param {string} [session] */
export async function detachAll(session) {
  const tabs = session
    ? [...attached.keys()].filter((tabId) => attached.get(tabId) === session)
    : (await chrome.debugger.getTargets()).flatMap((target) => (target.attached && target.tabId) || []);
  for (const tabId of tabs) attached.delete(tabId);
  await Promise.allSettled(tabs.map((tabId) => chrome.debugger.detach({ tabId })));
}

/** @param {any} params */
function withoutHeaders(params) {
  const { request, response, redirectResponse } = params;
  return {
    ...params,
    request: request && { url: request.url, method: request.method },
    response: response && { status: response.status, mimeType: response.mimeType },
    redirectResponse: redirectResponse && { status: redirectResponse.status },
  };
}

/** @param {typeof send} sender @param {() => void} onCancel the user pressed Cancel on Chrome's debugging bar */
export function watchDebugger(sender, onCancel) {
  send = sender;
  chrome.debugger.onEvent.addListener(({ tabId = -1, sessionId }, method, params = {}) => {
    const session = attached.get(tabId);
    if (!session || UNSENT_EVENT.test(method)) return;
    const shown = method.startsWith("Network.") ? withoutHeaders(params) : params;
    send(session, { event: "cdp", tab: tabId, child: sessionId, method, params: shown });
  });
  chrome.debugger.onDetach.addListener(({ tabId = -1 }, reason) => {
    if (reason === "canceled_by_user") onCancel();
    else forget(tabId);
  });
}
