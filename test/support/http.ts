import supertest from "supertest";

/** A supertest request for a whole address. It follows no redirect. */
export function request(url: string | URL, method = "get") {
  const { origin, pathname, search } = new URL(url);
  return supertest(origin)[method.toLowerCase()](pathname + search) as supertest.Test;
}
