import type { Request } from "express";

export function searchOf({ url }: Request): URLSearchParams {
  return new URLSearchParams(url.includes("?") ? url.slice(url.indexOf("?")) : "");
}
