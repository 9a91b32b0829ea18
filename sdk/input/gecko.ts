export const isGecko = 'mozInnerScreenX' in globalThis;
