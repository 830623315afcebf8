// @ts-check
// An axis's scale, from the values in the data to the scene's own space, and back.

/** @typedef {{name: string, kind: string, log: boolean, factor: number, offset: number, low: number, high: number}} Scale `low` and `high` bound the data. */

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

/** A value as `xlim` takes it. Dates are counted in days, and durations in seconds. */
export function asLimit({ kind }, value) {
  if (kind === "durations") return `${value}s`;
  if (kind !== "dates") return value;
  return new Date(Math.round(value * 86_400_000)).toISOString().replace(/(T00:00:00)?(\.000)?Z$/, "");
}
