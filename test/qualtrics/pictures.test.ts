import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { zipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { gatherPictures, picturesAt, picturesInZip } from "../../src/qualtrics/pictures.js";
import { scratchFolder } from "../support/scratch.js";

const png = (mark: string) => Buffer.concat([Buffer.from("89504e47", "hex"), Buffer.from(mark)]);
const JPEG = Buffer.from("ffd8ffe0", "hex");
const at = (id: string, host = "uni.eu.qualtrics.com") => `https://${host}/CP/Graphic.php?IM=${id}`;
const want = (address: string, ...names: string[]) => ({ address, names });
const zipped = (files: Record<string, Uint8Array>) => ({ files: picturesInZip(zipSync(files), "pictures.zip") });

test.each(["folder", "zip"])("files in a %s are matched by id, file name or description", async (kind) => {
  const files = { "a/im_ONE.PNG": png("1"), "b/c/red_car.jpeg": JPEG, "my dog (1).png": png("3") };
  const folder = scratchFolder({ "notes.txt": "x" });
  for (const [path, bytes] of Object.entries(kind === "zip" ? { "all.zip": zipSync(files) } : files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  const dog = "https://example.org/my%20dog%20(1).gif?v=2";
  const { found, missing } = await gatherPictures(
    [
      want(at("IM_one")),
      want(at("IM_one", "qualtrics.com")),
      want(at("IM_two"), "Red car"),
      want(dog),
      want(at("IM_x")),
    ],
    { files: picturesAt(kind === "zip" ? join(folder, "all.zip") : folder) },
  );
  expect([...found.values()]).toEqual([
    { file: "pictures/IM_one.png", bytes: png("1") },
    { file: "pictures/IM_one.png", bytes: png("1") },
    { file: "pictures/IM_two.jpg", bytes: JPEG },
    { file: expect.stringMatching(/^pictures\/my_dog\w+\.png$/), bytes: png("3") },
  ]);
  expect([...missing]).toEqual([[at("IM_x"), expect.stringContaining("IM_x.png")]]);
});

test("a doubtful or unusable file is never taken", async () => {
  const { found, missing } = await gatherPictures(
    [
      want(at("IM_a"), "Image1"),
      want(at("IM_b"), "image1"),
      want(at("IM_c"), "face"),
      want(at("IM_d")),
      want(at("IM_e")),
    ],
    zipped({
      "image1.png": png("1"),
      "happy/face.png": png("2"),
      "sad/face.png": png("3"),
      "IM_d.gif": Buffer.from("GIF89a"),
      "IM_e.png": png("x".repeat(5e6)),
    }),
  );
  expect(found.size).toBe(0);
  expect([...missing.values()].join("\n")).toMatch(
    /fits several of the survey's.*\n.*fits several.*\n.*happy\/face.png.*sad\/face.png.*\n.*neither a PNG.*\n.*larger than 5 MB/,
  );
});

test("the name that a reason suggests tells two pictures with one file name apart", async () => {
  const wanted = [want("https://example.org/happy/1.png"), want("https://example.org/sad/1.png")];
  const { missing } = await gatherPictures(wanted, zipped({ "1.png": png("?") }));
  const names = [...missing.values()].map((why) => /named (\S+)/.exec(why)?.[1] ?? "");
  const { found } = await gatherPictures(wanted, zipped({ [names[0]]: png("happy"), [names[1]]: png("sad") }));
  expect([...found.values()].map(({ bytes }) => bytes)).toEqual([png("happy"), png("sad")]);
});

test("a broken zip file and a missing folder are named", async () => {
  await expect(gatherPictures([], { files: picturesInZip(png("x"), "up.zip") })).rejects.toThrow(/up.zip: .* zip file/);
  await expect(gatherPictures([], { files: picturesAt("no-such") })).rejects.toThrow(
    "no-such: there is no such folder",
  );
});

test("only Qualtrics's picture addresses are downloaded, and only when asked", async () => {
  const moved: Record<string, string> = {
    IM_moved: at("IM_ok", "iad1.qualtrics.com"),
    IM_away: at("IM_ok", "example.org"),
    IM_loop: "?IM=IM_loop",
  };
  const bodies: Record<string, Buffer> = {
    IM_ok: png("ok"),
    IM_big: png("x".repeat(5e6)),
    IM_page: Buffer.from("<p>"),
  };
  const server = createServer(({ url = "", headers }, response) => {
    const id = url.split("=")[1];
    if (moved[id]) response.writeHead(302, { location: moved[id], "set-cookie": "a=b" }).end();
    else response.writeHead(bodies[id] && !headers.cookie ? 200 : 404).end(bodies[id]);
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => void server.close().closeAllConnections());
  const asked: string[] = [];
  const onLoopback: typeof fetch = (url, options) => {
    asked.push(String(url));
    return fetch(`http://127.0.0.1:${(server.address() as AddressInfo).port}/${new URL(String(url)).search}`, options);
  };
  const foreign = [
    at("IM_1", "notqualtrics.com"),
    at("IM_2", "qualtrics.com.example.org"),
    at("IM_3", "uni.qualtrics.com:8443"),
    at("IM_4").replace("https", "http"),
    at("IM_5").replace("Graphic", "File"),
  ];
  const own = ["IM_ok", "IM_moved", "IM_given", "IM_away", "IM_loop", "IM_big", "IM_page", "IM_gone"].map((id) =>
    at(id),
  );
  const wanted = [...own, ...foreign].map((address) => want(address));
  const supply = { ...zipped({ "IM_given.png": png("given") }), fetch: onLoopback };

  await gatherPictures(wanted, supply);
  expect(asked).toEqual([]);

  const { found, missing } = await gatherPictures(wanted, { ...supply, download: true });
  expect([...found.values()].map(({ bytes }) => bytes)).toEqual([png("ok"), png("ok"), png("given")]);
  expect(new Set(asked)).toEqual(new Set([...own.filter((url) => url !== at("IM_given")), moved.IM_moved]));
  expect([...missing.values()].join("\n")).toMatch(
    /not followed.*\n.*not followed.*\n.*5 MB.*\n.*neither.*\n.*error 404/,
  );
});
