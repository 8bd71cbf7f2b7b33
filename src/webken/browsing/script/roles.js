// Roles, as ARIA and HTML-AAM give them.

/** @param {string} words */
const setOf = (words) => new Set(words.split(" "));

/** Controls that hold a value or a tick. Each gets a line of its own, so that a change to one is a small change. */
export const FIELDS = setOf("textbox searchbox combobox checkbox radio switch slider spinbutton");
export const NAMED_BY_CONTENT = setOf(
  "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem " +
    "heading cell gridcell columnheader rowheader row tooltip",
);
export const CONTROLS = new Set([
  ...FIELDS,
  ...setOf("button link tab menuitem menuitemcheckbox menuitemradio option treeitem"),
]);
/** Finds most controls without asking each element for its role. */
export const LIKELY_CONTROL =
  "a[href],button,input,select,textarea,summary,iframe,[contenteditable],[tabindex],[onclick]";

/** @param {string} pairs */
const mapOf = (pairs) => new Map(pairs.split(" ").map((pair) => /** @type {[string, string]} */ (pair.split(":"))));

const BY_INPUT_TYPE = mapOf(
  "button:button submit:button reset:button image:button file:button checkbox:checkbox radio:radio " +
    "range:slider number:spinbutton search:searchbox hidden:none",
);
const BY_TAG = mapOf(
  "button:button summary:button textarea:textbox option:option img:img dialog:dialog nav:navigation main:main " +
    "header:banner footer:contentinfo aside:complementary form:form article:article section:region table:table " +
    "tr:row td:cell th:columnheader ul:list ol:list li:listitem p:paragraph fieldset:group output:status " +
    "progress:progressbar meter:meter iframe:iframe frame:iframe " +
    "h1:heading h2:heading h3:heading h4:heading h5:heading h6:heading",
);
const KNOWN = new Set([
  ...CONTROLS,
  ...NAMED_BY_CONTENT,
  ...BY_TAG.values(),
  ...setOf(
    "alert alertdialog grid listbox log menu menubar radiogroup search tablist tabpanel toolbar tree treegrid rowgroup separator",
  ),
]);

/** The role, or "" for an element that has none. @param {Element} element @returns {string} */
export function roleOf(element) {
  const given = element.getAttribute("role")?.toLowerCase().split(" ");
  return given?.find((role) => KNOWN.has(role)) ?? nativeRole(element);
}

/** @param {Element} element */
function nativeRole(element) {
  const tag = element.localName;
  if (tag === "a" || tag === "area") return element.hasAttribute("href") ? "link" : "";
  if (element instanceof HTMLInputElement) {
    return element.list && element.type !== "range" ? "combobox" : (BY_INPUT_TYPE.get(element.type) ?? "textbox");
  }
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? "listbox" : "combobox";
  return BY_TAG.get(tag) ?? (isEditor(element) ? "textbox" : "");
}

/** The outermost element of an editable region. @param {Element} element */
export function isEditor(element) {
  return (
    (element.hasAttribute("contenteditable") || element.localName === "body") &&
    element instanceof HTMLElement &&
    element.isContentEditable &&
    (element.localName === "body" || !element.parentElement?.isContentEditable)
  );
}

/** @param {Element} element @param {string} role */
export function isControl(element, role = roleOf(element)) {
  return CONTROLS.has(role) || element instanceof HTMLSelectElement;
}

/** The cell that holds an element, if its table says that it is a grid to work in. @param {Element} element */
export function gridCellOf(element) {
  const cell = element.closest("td,[role=gridcell]");
  const table = cell?.closest("table,[role=grid],[role=treegrid]");
  if (!cell || !(cell.role === "gridcell" || table?.role?.endsWith("grid"))) return null;
  return (cell.ariaReadOnly ?? table?.ariaReadOnly) === "true" ? null : cell;
}

/** @param {Element} element */
export function levelOf(element) {
  return Number(element.getAttribute("aria-level")) || Number(element.localName[1]) || 2;
}
