// From a place in a built script to the place in its source. Maps are fetched by the page, under its own limits.

/** @typedef {{url: string, line: number, column: number}} Place Counted from 0. */
/** @typedef {{offset: {line: number, column: number}, map: SourceMap}} Section */
/** @typedef {{sources: string[], sourceRoot?: string, mappings: string, sections?: Section[]}} SourceMap */

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** @type {Map<string, Promise<SourceMap | null>>} */
const maps = new Map();

/** @param {string} script @returns {Promise<SourceMap | null>} */
async function fetchMap(script) {
  // An inline script is named by its page, which must not be requested again.
  if (script === location.href.split("#")[0]) return null;
  // A frame that a server passed on names a file, which a page cannot fetch.
  if (script.startsWith("file:")) return null;
  const signal = AbortSignal.timeout(5000);
  const response = await fetch(script, { signal });
  const comment = [...(await response.text()).matchAll(/\/\/[#@] sourceMappingURL=(\S+)/g)].at(-1)?.[1];
  const link = response.headers.get("SourceMap") ?? comment;
  if (!link) return null;
  // A content security policy may forbid fetching a data: URL.
  const inline = /^data:[^,]*;base64,(.*)/.exec(link);
  if (inline)
    return JSON.parse(new TextDecoder().decode(Uint8Array.from(atob(inline[1]), (byte) => byte.charCodeAt(0))));
  return (await fetch(new URL(link, script), { signal })).json();
}

/** The numbers of one segment: base 64, five bits a digit, the sign in the lowest bit. @param {string} segment */
function numbersOf(segment) {
  const numbers = [];
  let [value, shift] = [0, 0];
  for (const letter of segment) {
    const digit = BASE64.indexOf(letter);
    value += (digit & 31) << shift;
    shift += 5;
    if (digit & 32) continue;
    numbers.push(value & 1 ? -(value >>> 1) : value >>> 1);
    [value, shift] = [0, 0];
  }
  return numbers;
}

/** @param {SourceMap} map @param {number} line @param {number} column @returns {Place | null} */
function placeIn(map, line, column) {
  if (map.sections) {
    const section = map.sections.findLast(
      ({ offset }) => offset.line < line || (offset.line === line && offset.column <= column),
    );
    if (!section) return null;
    const { offset } = section;
    return placeIn(section.map, line - offset.line, offset.line === line ? column - offset.column : column);
  }
  let [source, sourceLine, sourceColumn] = [0, 0, 0];
  let place = null;
  for (const [index, segments] of map.mappings.split(";", line + 1).entries()) {
    let at = 0;
    for (const segment of segments.split(",")) {
      const steps = numbersOf(segment);
      at += steps[0] ?? 0;
      if (index === line && at > column) return place;
      if (steps.length < 4) continue;
      [source, sourceLine, sourceColumn] = [source + steps[1], sourceLine + steps[2], sourceColumn + steps[3]];
      if (index === line)
        place = { url: (map.sourceRoot ?? "") + map.sources[source], line: sourceLine, column: sourceColumn };
    }
  }
  return place;
}

/** The first place on a stack that is in the app's own source and not in a library's. @param {Place[]} stack @param {boolean} ownMapsOnly */
export async function blame(stack, ownMapsOnly) {
  const places = [];
  for (const place of stack) {
    const mayFetch = !ownMapsOnly || place.url.startsWith(`${location.origin}/`);
    if (mayFetch && !maps.has(place.url))
      maps.set(
        place.url,
        fetchMap(place.url).catch(() => null),
      );
    const map = await maps.get(place.url);
    const source = (map && placeIn(map, place.line, place.column)) ?? place;
    // A map that lies beside its script gives only the file's name, which many files may share.
    if (!source.url.includes("/")) source.url = URL.parse(source.url, place.url)?.href ?? source.url;
    if (!source.url.includes("node_modules")) return source;
    places.push(source);
  }
  return places[0] ?? null;
}
