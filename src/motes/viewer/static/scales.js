// @ts-check
// An axis's scale, from the values in the data to the scene's own space, and back.

/** @typedef {{name: string, kind: string, zone: string | number | null, log: boolean, factor: number, offset: number}} Scale A zone is a name, or minutes ahead of UTC. */

/** @param {Scale} scale */
export const toScene = ({ log, factor, offset }, value) => factor * (log ? Math.log10(value) : value) + offset;

/** @param {Scale} scale */
export function toValue({ log, factor, offset }, place) {
  const plain = (place - offset) / factor;
  return log ? 10 ** plain : plain;
}

/** The value at a place, without the digits that a change of `tolerance` in the place would change. */
export function roundedValue(scale, place, tolerance) {
  const value = toValue(scale, place);
  const decimals = -Math.floor(Math.log10(Math.abs(toValue(scale, place + tolerance) - value)));
  if (decimals > 100) return value;
  return decimals >= 0 ? +value.toFixed(decimals) : Math.round(value / 10 ** -decimals) * 10 ** -decimals;
}

/**
 * A value as `xlim` takes it. Dates are counted in days, and durations in seconds.
 * @param {Scale} scale
 */
export function asLimit({ kind, zone }, value) {
  if (kind === "durations") return `${value}s`;
  if (kind !== "dates") return value;
  const moment = Math.round(value * 86_400_000);
  const minutes = zone === null ? 0 : offsetAt(zone, moment);
  const clock = new Date(moment + 60_000 * minutes).toISOString().replace(/(\.000)?Z$/, "");
  if (zone === null) return clock.replace(/T00:00:00$/, "");
  return `${clock}${minutes < 0 ? "-" : "+"}${new Date(60_000 * Math.abs(minutes)).toISOString().slice(11, 16)}`;
}

/** Minutes ahead of UTC. In a zone that the browser does not know, UTC names the same moment. */
function offsetAt(zone, moment) {
  if (typeof zone === "number") return Math.round(zone);
  try {
    const text = new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" }).format(moment);
    const [, sign, hours, minutes] = /GMT([-+−])(\d+):(\d+)/.exec(text) ?? ["", "+", 0, 0];
    return (sign === "+" ? 1 : -1) * (60 * +hours + +minutes);
  } catch {
    return 0;
  }
}
