// Each session's tab group, which is all of the browser that it may touch.

/** @typedef {{id?: number, name: string, color: string, ended: boolean, numbered: number[]}} Group */

const COLORS = ["blue", "red", "green", "purple", "orange", "cyan", "pink", "yellow", "grey"];

/** By session. Stored, so that a restarted worker and a resumed session find theirs. @type {Map<string, Group>} */
const groups = new Map();

/** Sessions that went while the worker was stopped are marked as ended; the others claim their groups again. */
export async function restore() {
  const stored = await chrome.storage.session.get("groups");
  for (const [session, group] of /** @type {[string, Group][]} */ (stored.groups ?? [])) groups.set(session, group);
  await Promise.all([...groups.keys()].map(end));
}

/** @param {Group} group */
const titleOf = ({ name, ended }) => `webken · ${name}${ended ? " (ended)" : ""}`;

/** @param {Group} group */
async function save(group) {
  if (group.id !== undefined) {
    const color = /** @type {chrome.tabGroups.Color} */ (group.color);
    // A group goes when its last tab does.
    await chrome.tabGroups.update(group.id, { title: titleOf(group), color }).catch(() => (group.id = undefined));
  }
  await chrome.storage.session.set({ groups: [...groups].filter(([, each]) => each.id !== undefined) });
}

/** @param {string} session @param {string} name */
export async function claim(session, name) {
  const known = groups.get(session);
  if (known && !known.ended && known.name === name) return;
  const taken = [...groups.values()].filter((each) => each !== known && !each.ended).map((each) => each.color);
  const color = [known?.color, ...COLORS].find((each) => each && !taken.includes(each)) ?? "grey";
  const group = { id: known?.id, name, color, ended: false, numbered: known?.numbered ?? [] };
  groups.set(session, group);
  await save(group);
}

/** @param {string} session */
export async function end(session) {
  const group = groups.get(session);
  if (!group) return;
  group.ended = true;
  await save(group);
  if (group.id === undefined) groups.delete(session);
}

/** @param {string} session */
export function groupOf(session) {
  const group = groups.get(session);
  return group && { id: group.id, title: titleOf(group), color: group.color };
}

/** @param {string} session */
export async function tabsOf(session) {
  const groupId = groups.get(session)?.id;
  return groupId === undefined ? [] : chrome.tabs.query({ groupId });
}

/**
 * What steps call each tab. A number outlasts the session's process, and is never given to another tab.
 * @param {string} session @param {number[]} tabs
 */
export async function numbersOf(session, tabs) {
  const group = groups.get(session);
  if (!group) return [];
  const unnumbered = tabs.filter((tab) => !group.numbered.includes(tab)).sort((a, b) => a - b);
  group.numbered.push(...unnumbered);
  if (unnumbered.length) await save(group);
  return tabs.map((tab) => group.numbered.indexOf(tab));
}

/** @param {number} tab */
export async function ownerOf(tab) {
  const found = await chrome.tabs.get(tab).catch(() => null);
  return found ? [...groups].find(([, group]) => group.id === found.groupId)?.[0] : undefined;
}

/** @param {string} session @param {number} tab */
export async function join(session, tab) {
  const group = groups.get(session);
  if (!group) throw new Error("This session has no group.");
  const [member] = await tabsOf(session);
  const { windowId } = await chrome.tabs.get(tab);
  const place = member ? { groupId: member.groupId } : { createProperties: { windowId } };
  group.id = await chrome.tabs.group({ tabIds: tab, ...place });
  if (!member) await save(group);
}
