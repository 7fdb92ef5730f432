/** @param {number} number */
export const counted = (number) => number.toLocaleString("en-US", { maximumFractionDigits: 0 });

/** @param {number} number */
export const rounded = (number) => (Math.abs(number) < 1000 ? String(Number(number.toPrecision(4))) : counted(number));

/**
 * @param {number} count
 * @param {string} thing
 */
export const several = (count, thing) => `${counted(count)} ${thing}${count === 1 ? "" : "s"}`;

/**
 * It rounds down, so that nothing short of all is shown as 100%.
 * @param {number} share
 */
export const percent = (share) => (share > 0 && share < 0.001 ? "<0.1%" : `${Math.floor(share * 1000) / 10}%`);

/** @param {number} bytes */
export const sized = (bytes) =>
  bytes < 1 << 20 ? `${Math.ceil(bytes / 1024)} KB` : `${rounded(bytes / (1 << 20))} MB`;
