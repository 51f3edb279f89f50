// The entry point of `npm run vendor`, which bundles the page's one dependency.
import htm from "htm";
import { h } from "preact";

export { Component, createContext, render } from "preact";
export { useContext, useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
export const html = htm.bind(h);
