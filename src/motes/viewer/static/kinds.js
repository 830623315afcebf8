// @ts-check
// The class for each shader's shapes. The rest of the viewer loops over what this makes.

import { Blobs } from "./blobs.js";
import { Facets } from "./facets.js";
import { Tubes } from "./tubes.js";

/** @typedef {Blobs | Facets | Tubes} Kind */

const KINDS = { capsule: Tubes, cone: Tubes, disc: Blobs, ellipsoid: Blobs, triangle: Facets };

/** @returns {Kind} */
export const bodiesOf = (message) => new KINDS[message.program](message);
