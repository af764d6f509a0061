/** The total of a basket, in cents. The host gives the plugin its keys at run time. */
export const total = (lines) => lines.reduce((sum, { cents, count }) => sum + cents * count, 0);
