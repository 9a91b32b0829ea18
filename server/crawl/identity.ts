// When two controls are the same one, for a crawl and for coverage.
import type { ListedControl } from '../../schema/controls.ts';

const ID = /^(\d+|(?=.*\d)[\da-f-]{8,}|(?=.*\d)\w{16,})$/i;

/** A URL's path and fragment, with one mark for every id. A query mostly filters a page, and is left out. */
export const routeOf = (url: string): string =>
  url
    .replace(/^[\w+.-]+:\/\/[^/?#]*|\?[^#]*|#\/?$/g, '')
    .replace(/[^/#]+/g, (segment) => (ID.test(segment) ? ':id' : segment));

export const withoutNumbers = (label = ''): string => label.replace(/\d+([.,:]\d+)*/g, '#');

/** The site's own navigation, and a link to a full path, do the same on every route. */
export const isSameEverywhere = ({ around, attrs }: ListedControl): boolean =>
  around?.isSiteWide === true || /^(#?\/|\w+:\/\/)/.test(attrs?.href ?? '');
